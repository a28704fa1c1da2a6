// Finds harm that a default sends to friends, and help that it sends to enemies. Writing the key out says
// that it is meant.
#include "mistakes/intent.hpp"
#include "mistakes/mistakes.hpp"

namespace phalanx::content::mistakes {
namespace {

/// Whether the component answers an event in which its holder faces another unit.
bool faces_another(const Node& component) {
  return is_any_of(text_at(component, "kind"), {"pre_damage", "evade"}) ||
         listens_only_for(component, {"before_attack", "after_attack", "damage_dealt", "damage_taken",
                                      "cast_start", "cast", "miss", "broken", "death"});
}

/// An end, a condition or anything else in the effect would mark its harm as a price that is meant.
bool only_wears_down(const Node& effect, const Node& component) {
  return text_at(component, "kind") == "periodic" && component.find("if") == nullptr &&
         entries(component, "do").size() == 1 && entries(effect, "components").size() == 1 &&
         is_any_of(text_at(effect, "duration"), {"", "permanent"}) && entries(effect, "until").empty();
}

class RecipientCheck {
 public:
  RecipientCheck(const CheckedContent& content, Findings& findings)
      : content_(&content), intents_(content), findings_(&findings) {}

  void check_ability(const Node& ability) const {
    const std::string title = titled("ability", ability);
    const std::string_view side = side_of_ability(*content_, ability);
    const HarmOrHelp intent = intent_of(ability);
    const sim::AbilityDef& compiled = compiled_ability(*content_, ability.key);
    if (ability.find("target") == nullptr && !compiled.aims_at_point) {
      const std::string advice =
          R"(; give it a 'target', such as "nearest_enemy", or "self" if that is meant)";
      if (compiled.range || compiled.projectile_speed > sim::Fixed{}) {
        findings_->add(ability, title + " has a " + (compiled.range ? "'range'" : "'projectile_speed'") +
                                    ", but is cast on its own caster" + advice);
      } else if (side == "self" && intent.only_harms()) {
        findings_->add(ability, title + " only harms, and is cast on its own caster" + advice);
      }
    }
    if (side.empty() && intent.only_helps()) {
      findings_->add(ability, title + " only helps, but its " +
                                  (ability.find("area") != nullptr ? "'area'" : "'target'") +
                                  R"( picks enemies by default; give it a selector with side = "allies")");
    }
    for (const Node& action : entries(ability, "do")) {
      check_zone(title, action);
      if (const auto sides = sides_of(*content_, action.find("to")))
        check_selection(title, action, *sides, {});
    }
  }

  void check_on_hit(const Node& unit) const {
    for (const Node& name : entries(unit, "on_hit")) {
      if (!intents_.of_effect(name.text).only_helps()) continue;
      findings_->add(name, "'on_hit' gives " + sim::quote(name.text) +
                               ", which only helps, to the enemy that is hit; to help " +
                               titled("unit", unit) + ", use a passive with a trigger on after_attack");
    }
  }

  void check_effect(const Node& effect, const Delivery& delivery) const {
    for (const Node& component : entries(effect, "components")) {
      if (text_at(component, "kind") == "aura") check_aura(effect, component, delivery);
      for (const Node& action : entries(component, "do")) {
        if (action.find("to") == nullptr) check_action_on_holder(effect, component, action, delivery);
        check_zone(titled("effect", effect), action);
        if (const auto sides = sides_of(*content_, action.find("to")))
          check_selection(titled("effect", effect), action, *sides, delivery);
      }
    }
  }

 private:
  /// For whoever gets its effects. Whatever its `do` does elsewhere may be what a harm is the price of.
  [[nodiscard]] HarmOrHelp intent_of(const Node& ability) const {
    HarmOrHelp intent = intents_.of_effects(entries(ability, "effects"));
    const bool is_on_itself = side_of_ability(*content_, ability) == "self";
    for (const Node& action : entries(ability, "do")) {
      if (text_at(action, "to") == "other" && ability.find("area") == nullptr) {
        intent |= intents_.of_action(action);
      } else if (is_on_itself) {
        intent.helps = true;
      }
    }
    return intent;
  }

  void check_zone(const std::string& title, const Node& action) const {
    if (action.find("side") == nullptr && intents_.of_effect(text_at(action, "zone")).only_helps())
      findings_->add(action, "this zone of " + title +
                                 R"( only helps, but reaches enemies by default; write side = "allies")");
  }

  void check_aura(const Node& effect, const Node& aura, const Delivery& delivery) const {
    if (!side_of_aura(*content_, aura).empty() || !intents_.of_effect(text_at(aura, "effect")).only_harms())
      return;
    findings_->judge(!delivery.hostile, aura,
                     "the aura of " + titled("effect", effect) +
                         " only harms, but affects allies by default; write " +
                         (aura.find("to") != nullptr ? "side" : "affects") + R"( = "enemies")");
  }

  /// A curse that punishes its holder for attacking is as it should be, so who gives the effect matters.
  void check_action_on_holder(const Node& effect, const Node& component, const Node& action,
                              const Delivery& delivery) const {
    const bool strikes = action.find("damage") != nullptr || action.find("apply") != nullptr;
    if (strikes && action.find("by") == nullptr && faces_another(component) &&
        intents_.of_action(action).only_harms() && (delivery.friendly || delivery.hostile)) {
      findings_->judge(delivery.only_friendly(), action,
                       "this action has no 'to', so " + titled("effect", effect) +
                           R"( harms its own holder; write to = "other", or to = "holder" if that is meant)");
    }
    if (action.find("damage") != nullptr && delivery.at_birth && only_wears_down(effect, component)) {
      findings_->judge(
          !delivery.from_another, action,
          "this damage has no 'to', so the passive " + sim::quote(effect.key) +
              R"( only wears down its own holder; give it a selector, or to = "holder" if that is meant)");
    }
    if (action.find("summon") != nullptr && (delivery.friendly || delivery.hostile)) {
      findings_->judge(delivery.only_hostile(), action,
                       "this summon has no 'to', so it joins the team of the enemy that holds " +
                           titled("effect", effect) +
                           R"(; write to = "source", or to = "holder" if that is meant)");
    }
    if (action.find("heal") != nullptr && delivery.only_hostile() && intents_.of_effect(effect.key).harms) {
      findings_->add(action, "this heal has no 'to', so it goes to the enemy that holds " +
                                 titled("effect", effect) +
                                 R"(; write to = "source", or to = "holder" if that is meant)");
    }
  }

  void check_selection(const std::string& title, const Node& action, SelectorSides sides,
                       const Delivery& delivery) const {
    // A corpse gives a summon only its place.
    if (sides.picks_the_dead && action.find("summon") != nullptr) return;
    const HarmOrHelp intent = intents_.of_action(action);
    if (sides.of.empty() && delivery.hostile) {
      const bool picks_enemies = sides.side.empty() || sides.side == "enemies";
      if (picks_enemies ? intent.only_harms() : sides.side == "allies" && intent.only_helps()) {
        findings_->judge(
            delivery.only_hostile(), action,
            title + " lands on an enemy, and this selector takes sides as that holder sees them, so it " +
                (picks_enemies ? "harms the source's allies" : "helps the source's enemies") +
                R"(; write of = "source", or of = "holder" if that is meant)");
      }
    } else if (sides.side.empty() && intent.only_helps() && is_any_of(sides.of, {"", "source"})) {
      findings_->add(action,
                     "this action of " + title +
                         R"( only helps, but its selector picks enemies by default; write side = "allies")");
    }
  }

  const CheckedContent* content_;
  Intents intents_;
  Findings* findings_;
};

}  // namespace

void find_wrong_recipients(const CheckedContent& content, const Deliveries& deliveries, Findings& findings) {
  const RecipientCheck check(content, findings);
  for (const Node& ability : content.definitions("ability")) check.check_ability(ability);
  for (const Node& unit : content.definitions("unit")) check.check_on_hit(unit);
  for (const Node& effect : content.definitions("effect"))
    check.check_effect(effect, deliveries.at(effect.key));
}

}  // namespace phalanx::content::mistakes
