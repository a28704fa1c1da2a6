#include "mistakes/intent.hpp"

#include <algorithm>

namespace phalanx::content::mistakes {
namespace {

constexpr HarmOrHelp harmful{.harms = true};
constexpr HarmOrHelp helpful{.helps = true};
constexpr HarmOrHelp unclear{.harms = true, .helps = true};

/// For an amount of something good. A formula is taken to read positive numbers.
HarmOrHelp intent_of_gain(const Node& amount) {
  if (const auto number = number_of(&amount)) return {*number < 0, *number > 0};
  if (amount.text.find('-') == std::string::npos) return helpful;
  return amount.text.find_last_of("+-") == 0 ? harmful : unclear;
}

HarmOrHelp intent_of_change(std::string_view attribute, HarmOrHelp gain) {
  if (is_any_of(attribute, {"cooldown_scale", "attack_ap", "move_ap"})) return gain.reversed();
  const auto built_in = sim::built_in_attributes();
  const bool more_is_better = std::ranges::find(built_in, attribute) != built_in.end() &&
                              !is_any_of(attribute, {"duration_taken", "radius"});
  return more_is_better ? gain : unclear;
}

HarmOrHelp intent_of_modifier(const Node& modifier) {
  HarmOrHelp gain = unclear;
  if (const auto factor = number_at(modifier, "multiply")) gain = {*factor < 1, *factor > 1};
  for (const char* layer : {"add", "percent"}) {
    if (const Node* amount = modifier.find(layer)) gain = intent_of_gain(*amount);
  }
  return intent_of_change(text_at(modifier, "attribute"), gain);
}

HarmOrHelp intent_of_table_row(const Node& work) {
  const Node* enhance = work.find("enhance");
  const bool adds = number_at(work, "function").value_or(2) < 2 ||
                    is_any_of(text_at(work, "function"), {"enhance", "offset"});
  if (!adds || enhance == nullptr) return unclear;
  HarmOrHelp intent;
  for (const Node& amount : enhance->children) intent |= intent_of_change(amount.key, intent_of_gain(amount));
  return intent;
}

HarmOrHelp intent_in(const std::map<std::string_view, HarmOrHelp>& intents, std::string_view name) {
  const auto found = intents.find(name);
  return found != intents.end() ? found->second : HarmOrHelp{};
}

}  // namespace

Intents::Intents(const CheckedContent& content) {
  for (int round = 0; round < longest_chain; ++round) {
    for (const Node& effect : content.definitions("effect")) {
      HarmOrHelp intent;
      for (const Node& component : entries(effect, "components")) intent |= of_component(component);
      effects_[effect.key] = intent;
      for (const Node& tag : entries(effect, "tags")) tags_[tag.text] |= intent;
    }
  }
}

HarmOrHelp Intents::of_effect(std::string_view name) const { return intent_in(effects_, name); }

HarmOrHelp Intents::of_effects(std::span<const Node> names) const {
  HarmOrHelp intent;
  for (const Node& name : names) intent |= of_effect(name.text);
  return intent;
}

HarmOrHelp Intents::of_action(const Node& action) const {
  const auto is_one_of = [&](std::initializer_list<std::string_view> verbs) {
    return std::ranges::any_of(verbs, [&](std::string_view verb) { return action.find(verb) != nullptr; });
  };
  if (is_one_of({"damage", "interrupt"})) return harmful;
  if (is_one_of({"heal", "summon", "raise"})) return helpful;
  if (is_one_of({"zone", "dismiss", "copy", "transfer"})) return unclear;
  if (const Node* wait = action.find("cooldown"))
    return wait->text == "reset" ? helpful : intent_of_gain(*wait).reversed();
  if (const Node* amount = action.find("add"))
    return intent_of_change(text_at(action, "attribute"), intent_of_gain(*amount));
  if (const Node* effect = action.find("apply")) return of_effect(effect->text);
  HarmOrHelp removed = of_effect(text_at(action, "effect"));
  for (const Node& tag : entries(action, "dispel")) removed |= intent_in(tags_, tag.text);
  return removed.reversed();
}

HarmOrHelp Intents::of_component(const Node& component) const {
  const std::string_view kind = text_at(component, "kind");
  if (is_any_of(kind, {"periodic_damage", "segmented_damage", "forced_target", "forced_walk", "convert"}))
    return harmful;
  if (is_any_of(kind, {"periodic_heal", "shield", "immunity", "evade"})) return helpful;
  if (kind == "modifier") return intent_of_modifier(component);
  if (kind == "work") return intent_of_table_row(component);
  if (!is_any_of(kind, {"control", "trigger", "periodic"})) return unclear;
  HarmOrHelp intent;
  for (const Node& flag : entries(component, "blocks"))
    intent |= flag.text == "targeting" ? helpful : harmful;
  for (const Node& action : entries(component, "do")) {
    const bool stays = action.find("to") == nullptr || text_at(action, "to") == "holder";
    intent |= stays ? of_action(action) : unclear;
  }
  return intent;
}

}  // namespace phalanx::content::mistakes
