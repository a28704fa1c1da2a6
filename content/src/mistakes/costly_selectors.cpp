// Finds the selectors of a large battle with which every seeker looks at a whole side.
#include <set>

#include "mistakes/mistakes.hpp"
#include "phalanx/sim/shared_formula.hpp"

namespace phalanx::content::mistakes {
namespace {

constexpr std::int64_t large_battle = 1000;
constexpr std::size_t first_named = sim::index(sim::SelectorId::nearest_enemy) + 1;

bool looks_at_everybody(const sim::Selector& selector) {
  return !selector.within && !(sim::reads_only_it(selector.filter) && sim::reads_only_it(selector.score));
}

}  // namespace

void find_costly_selectors(const CheckedContent& content, Findings& findings) {
  if (content.scenario == nullptr) return;
  std::int64_t units = 0;
  for (const sim::Spawn& spawn : content.scenario->setup.spawns) units += spawn.count;
  if (units < large_battle) return;
  const std::string why =
      ", and its 'if' or 'score' differs from seeker to seeker, so in a battle this large each looks at a "
      "whole side";

  // A range or a unit's vision bounds the search for a target.
  std::set<std::string_view> targets;
  for (const Node& unit : content.definitions("unit")) targets.insert(text_at(unit, "target"));
  for (const Node& written : content.definitions("ability")) {
    targets.insert(text_at(written, "target"));
    const sim::AbilityDef& ability = compiled_ability(content, written.key);
    if (ability.target != sim::SelectorId::none && !ability.range &&
        looks_at_everybody((*content.rules)[ability.target]))
      findings.add(written, titled("ability", written) + " has no 'range', its target has no 'within'" + why);
  }
  const std::span<const Node> named = content.definitions("selector");
  for (std::size_t i = 0; i < named.size(); ++i) {
    if (!targets.contains(named[i].key) && looks_at_everybody(content.rules->selectors[first_named + i]))
      findings.add(named[i], titled("selector", named[i]) + " has no 'within'" + why);
  }
}

}  // namespace phalanx::content::mistakes
