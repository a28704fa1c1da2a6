// Finds a `spot` where no cast gives one, and a `summoner` of a unit that nobody summons.
#include <algorithm>

#include "mistakes/mistakes.hpp"

namespace phalanx::content::mistakes {
namespace {

class PartyCheck {
 public:
  PartyCheck(const CheckedContent& content, Findings& findings) : content_(&content), findings_(&findings) {
    const std::set<std::string_view> summoned = content.summoned_types();
    has_summons_ = !summoned.empty();
    for (const std::string_view name : summoned) {
      const Node& unit = content.definition("unit", name);
      for (const Node& effect : entries(unit, "passives")) effects_of_summons_.insert(effect.text);
      for (const Node& item : entries(unit, "equipped"))
        effects_of_summons_.insert(text_at(content.definition("item", item.text), "equip"));
      for (const Node& ability : entries(unit, "abilities")) abilities_of_summons_.insert(ability.text);
    }
  }

  void check_effect(const Node& effect, const Delivery& delivery) const {
    const std::string title = titled("effect", effect);
    const bool can_come_later = delivery.applied || delivery.by_field || delivery.by_gear;
    for (const Node& component : entries(effect, "components")) {
      if (names_summoner(component)) {
        findings_->judge(!(has_summons_ && can_come_later) && !effects_of_summons_.contains(effect.key),
                         component, title + " is never held by a summon, so it has no 'summoner'");
      }
      for (const Node& action : entries(component, "do")) {
        if (!names_spot(action)) continue;
        findings_->judge(
            !knows_spot(component, delivery), action,
            "this action of " + title +
                " has no 'spot'; only a cast, its events and the 'apply' triggers of its effects have one");
      }
    }
  }

  void check_ability(const Node& ability) const {
    const bool names_one = std::ranges::any_of(
        ability.children, [&](const Node& key) { return key.key != "meta" && names_summoner(key); });
    if (!names_one) return;
    // A summon may come by any ability through a form.
    findings_->judge(
        !(has_summons_ && content_->rules->transforms) && !abilities_of_summons_.contains(ability.key),
        ability, titled("ability", ability) + " is never cast by a summon, so it has no 'summoner'");
  }

 private:
  [[nodiscard]] bool names_spot(const Node& action) const {
    return text_at(action, "at") == "spot" || text_at(action, "anchor") == "spot" ||
           text_at(selector_table(*content_, action.find("to")), "around") == "spot";
  }

  [[nodiscard]] bool names_summoner(const Node& node) const {
    // A selector may be called "summoner", and is then what `to` means.
    const bool is_party = is_any_of(node.key, {"by", "at", "anchor", "from", "of", "around", "toward"}) ||
                          (node.key == "to" && selector_table(*content_, &node).key.empty());
    return (is_party && node.text == "summoner") || node.text.find("summoner.") != std::string::npos ||
           std::ranges::any_of(node.children, [&](const Node& child) { return names_summoner(child); });
  }

  const CheckedContent* content_;
  Findings* findings_;
  bool has_summons_ = false;
  /// What the types that are summoned have from birth.
  std::set<std::string_view> effects_of_summons_;
  std::set<std::string_view> abilities_of_summons_;
};

}  // namespace

void find_missing_parties(const CheckedContent& content, const Deliveries& deliveries, Findings& findings) {
  if (content.has_own_code()) return;
  const PartyCheck check(content, findings);
  for (const Node& ability : content.definitions("ability")) check.check_ability(ability);
  for (const Node& effect : content.definitions("effect")) {
    if (const Delivery& delivery = deliveries.at(effect.key); delivery.comes())
      check.check_effect(effect, delivery);
  }
}

}  // namespace phalanx::content::mistakes
