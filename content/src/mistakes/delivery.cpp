#include "mistakes/delivery.hpp"

#include <algorithm>
#include <set>

namespace phalanx::content::mistakes {
namespace {

void note_side(Delivery& delivery, std::string_view side) {
  delivery.friendly = delivery.friendly || side != "enemies";
  delivery.hostile = delivery.hostile || side == "enemies" || side == "all";
}

class DeliveryFinder {
 public:
  explicit DeliveryFinder(const CheckedContent& content) : content_(&content) {}

  Deliveries find() && {
    for (const Node& effect : content_->definitions("effect")) all_[effect.key] = {};
    for (const Node& unit : content_->definitions("unit")) add_unit(unit);
    for (const Node& spawn : content_->spawns()) add_unit(spawn);
    for (const Node& command : content_->commands()) {
      if (const Node* effect = command.find("apply")) add_application(effect->text);
      if (const Node* item = command.find("equip")) carried_.insert(item->text);
    }
    for (const Node& item : content_->definitions("item")) add_item(item);
    for (const Node& ability : content_->definitions("ability")) add_ability(ability);
    for (const Node& zone : content_->definitions("zone")) {
      if (const Node* effect = zone.find("effect")) add_field(effect->text);
    }
    for (const Node& terrain : content_->definitions("terrain")) {
      if (const Node* effect = terrain.find("effect")) add_field(effect->text).by_terrain = true;
    }
    for (const std::string_view form : content_->forms()) {
      for (const Node& name : entries(content_->definition("unit", form), "passives"))
        add_field(name.text).by_sourced_field = true;
    }
    add_copies();
    for (int round = 0; round < longest_chain; ++round) {
      for (const Node& effect : content_->definitions("effect")) {
        for (const Node& component : entries(effect, "components"))
          add_component(component, all_[effect.key]);
      }
    }
    return std::move(all_);
  }

 private:
  Delivery& add_application(std::string_view effect) {
    Delivery& delivery = all_[effect];
    delivery.applied = delivery.to_anyone = delivery.from_another = true;
    return delivery;
  }

  Delivery& add_field(std::string_view effect) {
    Delivery& delivery = all_[effect];
    delivery.by_field = delivery.to_anyone = true;
    return delivery;
  }

  void add_unit(const Node& unit) {
    for (const Node& name : entries(unit, "passives"))
      all_[name.text].at_birth = all_[name.text].friendly = true;
    for (const Node& name : entries(unit, "on_hit")) add_application(name.text).hostile = true;
    for (const Node& name : entries(unit, "items")) carried_.insert(name.text);
    for (const Node& name : entries(unit, "equipped")) worn_.insert(name.text);
  }

  void add_item(const Node& item) {
    const bool is_worn = worn_.contains(item.key);
    const bool is_carried = carried_.contains(item.key);
    for (const std::string_view use : {"equip", "consume"}) {
      const Node* effect = item.find(use);
      if (effect == nullptr) continue;
      Delivery& delivery = all_[effect->text];
      delivery.friendly = true;
      // An item that no unit lists is there for rosters, which may give it to any.
      delivery.to_anyone = delivery.to_anyone || (!is_worn && !is_carried);
      if (use == "consume") {
        delivery.applied = true;
      } else {
        delivery.at_birth = delivery.at_birth || is_worn;
        delivery.by_gear = delivery.by_gear || is_carried || !is_worn;
      }
    }
  }

  void add_cast(std::string_view effect, std::string_view side) {
    Delivery& delivery = side == "self" ? all_[effect] : add_application(effect);
    delivery.applied = delivery.with_spot = true;
    note_side(delivery, side.empty() ? "enemies" : side);
  }

  void add_ability(const Node& ability) {
    for (const Node& name : entries(ability, "effects"))
      add_cast(name.text, side_of_ability(*content_, ability));
    for (const Node& action : entries(ability, "do")) {
      if (const Node* effect = action.find("apply")) {
        add_cast(effect->text, side_of_own_action(*content_, ability, action));
        // Either key can name a unit other than the caster.
        if (action.find("by") != nullptr || text_at(action, "to") == "summoner")
          add_application(effect->text);
      }
      add_left_zone(action, {.friendly = true});
    }
  }

  /// The side is as the unit that is credited sees it, which may be the carrier's holder or its source.
  void add_left_zone(const Node& action, Delivery credited) {
    const Node* effect = action.find("zone");
    if (effect == nullptr) return;
    Delivery& delivery = add_field(effect->text);
    delivery.by_sourced_field = delivery.from_another = true;
    pass_on(delivery, action.find("side") != nullptr ? text_at(action, "side") : "enemies", credited);
  }

  /// A copy can come to any unit, and has a new source.
  void add_copies() {
    std::set<std::string_view> copied;
    for (const Node* action : content_->actions()) {
      for (const char* verb : {"copy", "transfer"}) {
        for (const Node& tag : entries(*action, verb)) copied.insert(tag.text);
      }
    }
    for (const Node& effect : content_->definitions("effect")) {
      if (std::ranges::any_of(entries(effect, "tags"),
                              [&](const Node& tag) { return copied.contains(tag.text); }))
        all_[effect.key].to_anyone = all_[effect.key].from_another = true;
    }
  }

  void add_component(const Node& component, Delivery carrier) {
    if (text_at(component, "kind") == "aura") {
      Delivery& delivery = add_field(text_at(component, "effect"));
      delivery.by_sourced_field = delivery.from_another = true;
      pass_on(delivery, side_of_aura(*content_, component), carrier);
    }
    for (const Node& action : entries(component, "do")) {
      add_left_zone(action,
                    listens_only_for(component, {"apply", "expire"}) ? Delivery{.friendly = true} : carrier);
      const Node* effect = action.find("apply");
      if (effect == nullptr) continue;
      Delivery& delivery = add_application(effect->text);
      delivery.with_spot = delivery.with_spot || knows_spot(component, carrier);
      if (const auto sides = sides_of(*content_, action.find("to"))) {
        pass_on(delivery, sides->side.empty() ? "enemies" : sides->side,
                sides->of == "source" ? Delivery{.friendly = true} : carrier);
      } else if (text_at(action, "to") == "source") {
        delivery.friendly = true;
      } else {
        pass_on(delivery, text_at(action, "to") == "other" ? "enemies" : "allies", carrier);
      }
    }
  }

  /// `side` is as the carrier's holder sees it, and the holder of a curse is on the other side from its
  /// caster.
  static void pass_on(Delivery& delivery, std::string_view side, Delivery carrier) {
    if (carrier.friendly) note_side(delivery, side);
    if (carrier.hostile) note_side(delivery, side == "enemies" || side == "all" ? "all" : "enemies");
  }

  const CheckedContent* content_;
  Deliveries all_;
  std::set<std::string_view> carried_;
  std::set<std::string_view> worn_;
};

}  // namespace

Deliveries find_deliveries(const CheckedContent& content) { return DeliveryFinder(content).find(); }

bool knows_spot(const Node& component, const Delivery& delivery) {
  return std::ranges::any_of(entries(component, "on"), [&](const Node& event) {
    return is_any_of(event.text, {"cast_start", "cast"}) ||
           (delivery.with_spot && is_any_of(event.text, {"apply", "expire"}));
  });
}

}  // namespace phalanx::content::mistakes
