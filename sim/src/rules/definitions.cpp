#include <array>

#include "formula/compile.hpp"
#include "rules/compilation.hpp"

namespace phalanx::sim {

Formula read_damage_type(Compilation& compilation, Keys& keys, DamageTypeId id) {
  static constexpr std::array<std::string_view, 3> built_in{"amount * 100 / (100 + max(0, target.armor))",
                                                            "amount * 100 / (100 + max(0, target.resist))",
                                                            "amount"};
  const bool is_built_in = index(id) < built_in.size();
  const Field written = is_built_in ? keys.optional("formula") : keys.required("formula");
  if (written || !is_built_in) return compile_damage_formula(compilation, written);
  const Node text = Node::make_text(std::string(built_in[index(id)]));
  return compile_damage_formula(compilation, Field(&text, "formula", keys.diagnostics()));
}

UnitDef read_unit(Compilation& compilation, Keys& keys) {
  const Catalog& catalog = compilation.rules.catalog;
  UnitDef unit{
      .overrides = read_overrides(keys, compilation.rules),
      .damage_type = compilation.damage_type(keys.optional("damage_type")),
      .passives = read_passives(keys, compilation.rules),
      .on_hit = keys.optional("on_hit").ids_in<EffectId>(catalog.effects),
      .items = keys.optional("items").ids_in<ItemId>(catalog.items),
  };
  for (const AbilityId ability : keys.optional("abilities").ids_in<AbilityId>(catalog.abilities)) {
    if (std::ranges::find(unit.abilities, ability) == unit.abilities.end()) unit.abilities.push_back(ability);
  }
  return unit;
}

AbilityDef read_ability(Compilation& compilation, Keys& keys) {
  static constexpr std::array<std::string_view, 3> aim_names{"self", "nearest_enemy", "nearest_ally"};
  AbilityDef ability{
      .aim = keys.optional("target").choice(aim_names, Aim::self),
      .mana = keys.optional("mana").size(),
      .ap = keys.optional("ap").size(),
      .cooldown = compilation.duration(keys.optional("cooldown"), {}),
      .automatic = keys.optional("auto").flag(true),
      .effects = keys.optional("effects").ids_in<EffectId>(compilation.rules.catalog.effects),
  };
  if (const Field range = keys.optional("range")) ability.range = range.size();
  return ability;
}

ItemDef read_item(Compilation& compilation, Keys& keys, NameList& slots) {
  ItemDef item{
      .equip = compilation.lasting_effect(keys.optional("equip")),
      .consume = keys.optional("consume").id_in<EffectId>(compilation.rules.catalog.effects),
  };
  if (const std::string slot = keys.optional("slot").text(); !slot.empty()) {
    if (slots.find(slot) < 0) slots.add({slot});
    item.slot = slots.find(slot);
  }
  return item;
}

}  // namespace phalanx::sim
