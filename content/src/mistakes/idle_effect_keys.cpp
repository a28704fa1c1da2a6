// Finds what an effect says of stacks and potency that can never matter.
#include <algorithm>
#include <charconv>
#include <sstream>
#include <vector>

#include "mistakes/mistakes.hpp"

namespace phalanx::content::mistakes {
namespace {

/// The parts of a condition that must all hold, without their spaces and without what is in brackets.
std::vector<std::string> required_terms(std::string_view condition) {
  std::string outer;
  int depth = 0;
  for (const char letter : condition) {
    if (letter == '(' && depth++ == 0) outer += " () ";
    if (depth == 0) outer += letter;
    if (letter == ')') --depth;
  }
  std::vector<std::string> terms(1);
  std::istringstream words(outer);
  for (std::string word; words >> word;) {
    if (word == "or") return {};
    if (word == "and") {
      terms.emplace_back();
    } else {
      terms.back() += word;
    }
  }
  return terms;
}

/// 0 unless the term compares `stacks` with a whole number that it must reach.
std::int64_t stacks_needed(std::string_view term) {
  for (const std::string_view start : {"stacks>=", "stacks==", "stacks>"}) {
    if (!term.starts_with(start)) continue;
    std::int32_t count = 0;
    const char* end = term.data() + term.size();
    if (std::from_chars(term.data() + start.size(), end, count).ptr != end) return 0;
    return std::int64_t{count} + (start == "stacks>" ? 1 : 0);
  }
  return 0;
}

void check_thresholds(const Node& effect, const sim::EffectDef& compiled, Findings& findings) {
  const bool stacks = is_any_of(text_at(effect, "stacking"), {"stack", "stack_and_refresh"});
  for (const Node& component : entries(effect, "components")) {
    for (const std::string& term : required_terms(text_at(component, "if"))) {
      const std::int64_t needed = stacks_needed(term);
      if (needed <= compiled.max_stacks) continue;
      findings.add(*component.find("if"),
                   "this 'if' needs " + std::to_string(needed) + " stacks, but " + titled("effect", effect) +
                       " never has more than " + std::to_string(compiled.max_stacks) +
                       (stacks ? "; raise its 'max_stacks'" : R"(; write stacking = "stack_and_refresh")"));
    }
  }
}

void check_potency(const Node& effect, const sim::EffectDef& compiled, const Delivery& delivery,
                   Findings& findings) {
  // A group compares the frozen strengths, so both keys matter in one.
  if (compiled.group >= 0) return;
  const Node* strength = effect.find("strength");
  if (strength != nullptr && compiled.potency != sim::PotencyRule::strongest) {
    findings.judge(!delivery.by_sourced_field, *strength,
                   "'strength' does nothing, since " + titled("effect", effect) +
                       R"( has no 'group', is not potency = "strongest" and comes from no aura)");
  }
  const auto live = std::ranges::count_if(entries(effect, "components"), [](const Node& component) {
    const Node* flag = component.find("live");
    return text_at(component, "kind") == "modifier" && flag != nullptr && flag->number != 0;
  });
  const bool freezes = std::ssize(compiled.potencies) > live + (strength != nullptr ? 1 : 0);
  if (freezes || compiled.potency == sim::PotencyRule::first) return;
  findings.judge(strength == nullptr || !delivery.by_sourced_field, *effect.find("potency"),
                 "'potency' does nothing, since " + titled("effect", effect) +
                     " freezes no amount; actions and live modifiers work theirs out each time");
}

}  // namespace

void find_idle_effect_keys(const CheckedContent& content, const Deliveries& deliveries, Findings& findings) {
  for (const Node& effect : content.definitions("effect")) {
    const sim::EffectDef& compiled = content.rules->effects[content.rules->catalog.effects.find(effect.key)];
    check_thresholds(effect, compiled, findings);
    check_potency(effect, compiled, deliveries.at(effect.key), findings);
  }
}

}  // namespace phalanx::content::mistakes
