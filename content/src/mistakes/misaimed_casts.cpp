// Finds what an ability gives to its target, where that is a corpse, a living unit or a point that cannot
// take it.
#include <algorithm>

#include "mistakes/mistakes.hpp"

namespace phalanx::content::mistakes {
namespace {

void check_aim(const CheckedContent& content, const Node& ability, Findings& findings) {
  const std::string title = titled("ability", ability);
  const sim::AbilityDef& compiled = compiled_ability(content, ability.key);
  const bool is_on_the_dead =
      sides_of(content, ability.find("target")).value_or(SelectorSides{}).picks_the_dead;
  if (is_on_the_dead && !compiled.effects.empty() && ability.find("area") == nullptr)
    findings.add(*ability.find("effects"),
                 title + " is cast on a corpse, which holds no 'effects'; use a 'do', or give it an 'area'");
  const std::span<const Node> actions = entries(ability, "do");
  for (const Node& action : actions) {
    if (text_at(action, "to") != "other") continue;
    const auto has = [&](const char* verb) { return action.find(verb) != nullptr; };
    if (compiled.aims_at_point && !compiled.flies_straight) {
      findings.add(
          action,
          title +
              R"( is aimed at a point, so it has no 'other'; give this action a selector with around = "spot")");
    } else if (is_on_the_dead &&
               std::ranges::none_of(std::array{"raise", "dismiss", "zone", "terrain"}, has)) {
      findings.add(action, title + " is cast on a corpse, and this action needs a living unit as its 'to'");
    } else if (!is_on_the_dead && has("raise") && actions.size() == 1 && compiled.effects.empty()) {
      findings.add(action,
                   title + " is cast on the living, whom nothing can raise; give its 'target' dead = true");
    }
  }
}

}  // namespace

void find_misaimed_casts(const CheckedContent& content, Findings& findings) {
  for (const Node& ability : content.definitions("ability")) check_aim(content, ability, findings);
}

}  // namespace phalanx::content::mistakes
