#include <array>

#include "rules/compilation.hpp"

namespace phalanx::sim {
namespace {

void read_targeting(Compilation& compilation, Keys& keys, UnitDef& unit) {
  Rules& rules = compilation.rules;
  const Field target =
      keys.optional("target", "A selector of the enemies that it attacks; the nearest in vision by default.");
  const Field retarget =
      keys.optional("retarget", "How often it chooses again while it has a target; never by default.");
  unit.target = target || !retarget ? compilation.selector(target, {}) : SelectorId::nearest_enemy;
  unit.retarget_ticks = compilation.ticks(retarget, 0);
  unit.keep_distance =
      keys.optional("keep_distance",
                    "It backs away from a target that is nearer than this, and still attacks.")
          .size();
  rules.keeps_distances = rules.keeps_distances || unit.keep_distance > Fixed{};
  if (unit.target == SelectorId::none) return;
  rules.selects_targets = true;
  if (rules[unit.target].side != Side::enemies)
    target.error("must pick enemies, since a unit attacks its target");
  if (rules[unit.target].picks_the_dead)
    target.error("must pick the living, since a unit attacks its target");
}

}  // namespace

Formula read_damage_type(Compilation& compilation, Keys& keys, DamageTypeId id) {
  static constexpr std::array<std::string_view, 3> built_in{"amount * 100 / (100 + max(0, target.armor))",
                                                            "amount * 100 / (100 + max(0, target.resist))",
                                                            "amount"};
  const bool is_built_in = index(id) < built_in.size();
  constexpr std::string_view help = "What a hit of this type does, from its `amount` and its `target`.";
  const Field written = is_built_in ? keys.optional("formula", help) : keys.required("formula", help);
  if (written || !is_built_in) return compile_damage_formula(compilation, written);
  const Node text = Node::make_text(std::string(built_in[index(id)]));
  return compile_damage_formula(compilation, Field(&text, "formula", keys.diagnostics()));
}

UnitDef read_unit(Compilation& compilation, Keys& keys, UnitTypeId id) {
  const Catalog& catalog = compilation.rules.catalog;
  UnitDef unit{
      .overrides = read_overrides(keys, compilation.rules),
      .damage_type = compilation.damage_type(
          keys.optional("damage_type", "The damage type of its attacks; `physical` by default.")),
      .passives = read_passives(keys, compilation.rules),
      .on_hit =
          keys.optional("on_hit", "Effects that each attack applies.").ids_in<EffectId>(catalog.effects),
      .items = keys.optional("items", "The items that it carries.").ids_in<ItemId>(catalog.items),
      .equipped = read_equipped(keys, compilation.rules),
      .tags = compilation.tags_of(catalog.unit_types.labels()[index(id)]),
      .projectile_speed = keys.optional("projectile_speed",
                                        "How far its attacks fly in a second. Without one they land at once.")
                              .size(),
  };
  keys.optional("tags", "Names of your choice, for formulas such as `it.is(elf)`.");
  unit.crosses = compilation.terrain_set(
      unless_an_attribute(keys, "crosses", compilation.rules, "Terrains that it moves on as on floor."));
  unit.is_prop = unless_an_attribute(
                     keys, "prop", compilation.rules,
                     "Whether it is a thing, such as a trap, which keeps no team alive and draws no fire.")
                     .flag();
  if (unit.is_prop) compilation.rules.has_props = true;
  read_targeting(compilation, keys, unit);
  unit.conduct = read_conduct(
      compilation,
      unless_an_attribute(
          keys, "conduct", compilation.rules,
          "Overrides of what it does by itself, as names or tables. The first that holds counts."));
  unit.computer =
      read_preference(compilation, unless_an_attribute(keys, "computer", compilation.rules,
                                                       "Tunes the attacks that the computer picks for it."));
  for (const AbilityId ability :
       keys.optional("abilities", "What it casts. It prefers the first that is ready.")
           .ids_in<AbilityId>(catalog.abilities)) {
    if (std::ranges::find(unit.abilities, ability) == unit.abilities.end()) unit.abilities.push_back(ability);
  }
  return unit;
}

ItemDef read_item(Compilation& compilation, Keys& keys, NameList& slots) {
  ItemDef item{
      .equip =
          compilation.lasting_effect(keys.optional("equip", "The effect that it gives while it is worn.")),
      .consume = keys.optional("consume", "The effect that it gives when one is used up.")
                     .id_in<EffectId>(compilation.rules.catalog.effects),
      .computer = read_preference(compilation, keys.optional("computer", "Tunes when the computer uses it.")),
  };
  if (const std::string slot =
          keys.optional("slot", "A name of your choice. A unit wears one item in each slot.").text();
      !slot.empty()) {
    if (slots.find(slot) < 0) slots.add({slot});
    item.slot = slots.find(slot);
  }
  return item;
}

}  // namespace phalanx::sim
