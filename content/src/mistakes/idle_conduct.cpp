// Finds the overrides that a unit has and can never follow.
#include <algorithm>
#include <set>

#include "mistakes/mistakes.hpp"

namespace phalanx::content::mistakes {
namespace {

using Names = std::set<std::string_view>;

bool lists(const Node& owner, std::string_view key, std::string_view name) {
  return std::ranges::count(entries(owner, key), name, &Node::text) > 0;
}

/// A lane has an end, but a place is there for ever.
bool always_holds(const Node& rule) {
  return rule.find("if") == nullptr && rule.find("until") == nullptr &&
         (rule.find("retreat") != nullptr || rule.find("guard") != nullptr);
}

class ConductCheck {
 public:
  ConductCheck(const CheckedContent& content, const Node& unit, const Names& form_abilities,
               Findings& findings)
      : content_(&content),
        form_abilities_(&form_abilities),
        unit_(&unit),
        title_("an override of " + titled("unit", unit)),
        findings_(&findings) {}

  /// `spawn` is null for a unit that no spawn gives anything more.
  void check(const Node* spawn) {
    for (const Node& entry : entries(*unit_, "conduct")) check_entry(entry, spawn);
    if (spawn == nullptr) return;
    for (const Node& entry : entries(*spawn, "conduct")) check_entry(entry, spawn);
  }

 private:
  void check_entry(const Node& entry, const Node* spawn) {
    const Node& rule = entry.kind == Node::Kind::text ? content_->definition("conduct", entry.text) : entry;
    // A unit casts and consumes on its way, so only those that say where it goes hide each other.
    const std::string_view player = text_at(rule, "player");
    const bool is_hidden = held_for_.contains("") || held_for_.contains(player);
    if (is_hidden && rule.find("cast") == nullptr && rule.find("consume") == nullptr)
      findings_->add(entry,
                     title_ + " is never reached, since one before it has no 'if', and so always holds");
    if (always_holds(rule)) held_for_.insert(player);
    if (const Node* ability = rule.find("cast"); ability != nullptr &&
                                                 !lists(*unit_, "abilities", ability->text) &&
                                                 !form_abilities_->contains(ability->text))
      findings_->add(entry,
                     title_ + " casts " + sim::quote(ability->text) + ", which is not among its 'abilities'");
    const Node* item = rule.find("consume");
    // With no spawn in sight, a scenario or a roster may yet give it the item.
    if (item == nullptr || spawn == nullptr) return;
    const auto carries = [&](const Node& owner) {
      return lists(owner, "items", item->text) || lists(owner, "equipped", item->text);
    };
    findings_->judge(!carries(*unit_) && !carries(*spawn), entry,
                     title_ + " consumes " + sim::quote(item->text) + ", which is not among its 'items'");
  }

  const CheckedContent* content_;
  /// The abilities that a unit may come by through a form.
  const Names* form_abilities_;
  const Node* unit_;
  std::string title_;
  Findings* findings_;
  /// The `player` of each override so far that always holds. It is empty for one that is for any player.
  Names held_for_;
};

}  // namespace

void find_idle_conduct(const CheckedContent& content, Findings& findings) {
  Names form_abilities;
  for (const std::string_view form : content.forms()) {
    for (const Node& name : entries(content.definition("unit", form), "abilities"))
      form_abilities.insert(name.text);
  }
  for (const Node& unit : content.definitions("unit"))
    ConductCheck(content, unit, form_abilities, findings).check(nullptr);
  for (const Node& spawn : content.spawns())
    ConductCheck(content, content.definition("unit", text_at(spawn, "unit")), form_abilities, findings)
        .check(&spawn);
}

}  // namespace phalanx::content::mistakes
