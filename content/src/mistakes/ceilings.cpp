#include "mistakes/ceilings.hpp"

#include <algorithm>
#include <limits>
#include <set>

namespace phalanx::content::mistakes {
namespace {

using sim::AttributeId;

constexpr double boundless = std::numeric_limits<double>::infinity();

/// The most that some effects can do to raise one attribute.
struct Boost {
  double add = 0;
  double percent = 0;
  double factor = 1;
  bool is_changed = false;

  [[nodiscard]] double applied_to(double base) const {
    return base + add > 0 ? (base + add) * (1 + percent / 100) * factor : 0;
  }
};

using Boosts = std::array<Boost, built_in_count>;

void add_boosts(Boosts& sum, const Boosts& more) {
  for (std::size_t i = 0; i < sum.size(); ++i) {
    sum[i] = {sum[i].add + more[i].add, sum[i].percent + more[i].percent, sum[i].factor * more[i].factor,
              sum[i].is_changed || more[i].is_changed};
  }
}

class CeilingFinder {
 public:
  CeilingFinder(const CheckedContent& content, const Deliveries& deliveries)
      : content_(&content), summoned_(content.summoned_types()), forms_(content.forms()) {
    for (const Node& effect : content.definitions("effect")) {
      Boosts& boosts = of_effects_[effect.key];
      for (const Node& component : entries(effect, "components")) add_component(boosts, effect, component);
      if (deliveries.at(effect.key).to_anyone) add_boosts(for_anyone_, boosts);
    }
    for (const Node& ability : content.definitions("ability")) {
      if (side_of_ability(content, ability) == "self")
        add_named(of_abilities_[ability.key], entries(ability, "effects"));
      for (const Node& action : entries(ability, "do")) {
        add_action(for_anyone_, action);
        add_named(of_abilities_[ability.key], entries(action, "apply"));
      }
    }
  }

  [[nodiscard]] std::map<std::string_view, Ceilings> find() const {
    std::map<std::string_view, Ceilings> all;
    std::map<std::string_view, Boosts> of_types;
    for (const Node& unit : content_->definitions("unit")) {
      of_types[unit.key] = with_belongings(for_anyone_, unit);
      if (content_->scenario == nullptr || summoned_.contains(unit.key) || forms_.contains(unit.key))
        all[unit.key] = ceilings_of(unit, unit, of_types[unit.key]);
    }
    for (const Node& spawn : content_->spawns()) {
      const Node& unit = content_->definition("unit", text_at(spawn, "unit"));
      const Boosts& of_type = of_types[unit.key];
      Ceilings& most = all.try_emplace(unit.key, ceilings_of(unit, unit, of_type)).first->second;
      const Ceilings spawned = ceilings_of(unit, spawn, with_belongings(of_type, spawn));
      for (std::size_t i = 0; i < built_in_count; ++i)
        most.values[i] = std::max(most.values[i], spawned.values[i]);
      most.cheapest_attack = std::min(most.cheapest_attack, spawned.cheapest_attack);
    }
    return all;
  }

 private:
  /// A formula, or a rise that can come again and again, has no bound.
  void raise(Boosts& boosts, std::string_view attribute, const Node& amount, std::string_view layer,
             bool repeats) const {
    const auto id = static_cast<std::size_t>(content_->rules->catalog.attributes.find(attribute));
    if (id >= built_in_count) return;
    Boost& boost = boosts[id];
    boost.is_changed = true;
    double most = number_of(&amount).value_or(boundless);
    if (most <= (layer == "multiply" ? 1 : 0)) return;
    if (repeats) most = boundless;
    if (layer == "add") boost.add += most;
    if (layer == "percent") boost.percent += most;
    if (layer == "multiply") boost.factor *= most;
  }

  void add_component(Boosts& boosts, const Node& effect, const Node& component) {
    const bool piles_up = !is_any_of(text_at(effect, "stacking"), {"", "none", "refresh"}) ||
                          effect.find("per_source") != nullptr;
    for (const char* layer : {"add", "percent", "multiply"}) {
      if (const Node* amount = component.find(layer))
        raise(boosts, text_at(component, "attribute"), *amount, layer, piles_up);
    }
    if (const Node* enhance = component.find("enhance")) {
      for (const Node& amount : enhance->children) raise(boosts, amount.key, amount, "add", true);
    }
    if (text_at(component, "kind") == "transform") {
      for (const Node& amount : content_->definition("unit", text_at(component, "unit")).children)
        raise(boosts, amount.key, amount, "add", false);
    }
    for (const Node& action : entries(component, "do"))
      add_action(action.find("to") != nullptr ? for_anyone_ : boosts, action);
  }

  void add_action(Boosts& boosts, const Node& action) const {
    if (const Node* amount = action.find("add"))
      raise(boosts, text_at(action, "attribute"), *amount, "add", true);
  }

  void add_named(Boosts& boosts, std::span<const Node> effects) const {
    for (const Node& name : effects) add_boosts(boosts, of_effects_.at(name.text));
  }

  /// `owner` is a unit type or a spawn.
  [[nodiscard]] Boosts with_belongings(Boosts boosts, const Node& owner) const {
    add_named(boosts, entries(owner, "passives"));
    for (const char* list : {"items", "equipped"}) {
      for (const Node& name : entries(owner, list)) {
        for (const char* use : {"equip", "consume"})
          add_named(boosts, entries(content_->definition("item", name.text), use));
      }
    }
    for (const Node& name : entries(owner, "abilities")) {
      if (const auto found = of_abilities_.find(name.text); found != of_abilities_.end())
        add_boosts(boosts, found->second);
    }
    return boosts;
  }

  [[nodiscard]] double base_of(const Node& unit, const Node& spawn, std::size_t attribute) const {
    const std::string_view name = sim::built_in_attributes()[attribute];
    const std::optional<sim::Fixed> initial = content_->rules->attributes[attribute].initial;
    // What a form does not set comes from the unit that takes it.
    const double by_default = initial && !forms_.contains(unit.key)
                                  ? static_cast<double>(initial->raw) / sim::Fixed::scale
                                  : boundless;
    const double least =
        static_cast<double>(content_->rules->attributes[attribute].min.raw) / sim::Fixed::scale;
    return std::max(least, number_at(spawn, name).value_or(number_at(unit, name).value_or(by_default)));
  }

  [[nodiscard]] Ceilings ceilings_of(const Node& unit, const Node& spawn, const Boosts& boosts) const {
    Ceilings ceilings;
    for (std::size_t i = 0; i < built_in_count; ++i)
      ceilings.values[i] = boosts[i].applied_to(base_of(unit, spawn, i));
    constexpr std::size_t attack_ap = sim::index(AttributeId::attack_ap);
    if (!boosts[attack_ap].is_changed && !forms_.contains(unit.key))
      ceilings.cheapest_attack = ceilings.values[attack_ap];
    if (ceilings[AttributeId::mana_regen] > 0) ceilings.values[sim::index(AttributeId::mana)] = boundless;
    if (content_->rules->catalog.turns) ceilings.values[sim::index(AttributeId::ap)] = boundless;
    return ceilings;
  }

  const CheckedContent* content_;
  std::map<std::string_view, Boosts> of_effects_;
  /// Of the abilities that go to their caster.
  std::map<std::string_view, Boosts> of_abilities_;
  Boosts for_anyone_;
  std::set<std::string_view> summoned_;
  std::set<std::string_view> forms_;
};

}  // namespace

std::map<std::string_view, Ceilings> find_ceilings(const CheckedContent& content,
                                                   const Deliveries& deliveries) {
  return CeilingFinder(content, deliveries).find();
}

}  // namespace phalanx::content::mistakes
