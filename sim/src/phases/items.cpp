#include <array>

#include "effects/drafts.hpp"
#include "effects/held.hpp"
#include "effects/waves.hpp"
#include "phases/command_runner.hpp"

namespace phalanx::sim {
namespace {

/// Leaves at most `copies` of a row of `inventory` worn, and takes the effects of the others.
void wear_at_most(Combat& combat, Row row, std::int32_t copies) {
  InventoryTable& inventory = combat.inventory;
  if (inventory.equipped[row] <= copies) return;
  inventory.equipped.set(row, copies);
  const ItemId item = inventory.item[row];
  std::int32_t kept = 0;
  for_each_held(
      combat, combat.row_of(inventory.unit[row]),
      [&](EffectId held) { return held == combat.rules[item].equip; },
      [&](Row instance) {
        if (combat.effects.item[instance] == item && ++kept > copies)
          combat.drafts.all[draft_for(combat, instance)].removal = Removal::unequipped;
      });
}

Verdict equip(Combat& combat, CommandResults& results, Row row) {
  InventoryTable& inventory = combat.inventory;
  const UnitId unit = inventory.unit[row];
  const ItemId id = inventory.item[row];
  const ItemDef& item = combat.rules[id];
  if (!item.can_be_worn()) return Verdict::wrong_item;
  if (inventory.equipped[row] >= (item.slot >= 0 ? 1 : inventory.count[row]))
    return Verdict::already_equipped;
  // Changing gear is free, so without this a player could make a tick run as many rounds as they liked.
  if (!combat.rules.catalog.turns && ++results.equips[{unit, id}] > inventory.count[row])
    return Verdict::cooling_down;
  for (auto [other, end] = inventory.table().find_rows(std::array{number(unit)}); other < end; ++other) {
    if (item.shares_slot_with(combat.rules[inventory.item[other]])) wear_at_most(combat, other, 0);
  }
  inventory.equipped.set(row, inventory.equipped[row] + 1);
  if (item.equip != EffectId::none) {
    queue(combat, {.kind = Action::Kind::apply,
                   .item = id,
                   .target = combat.row_of(unit),
                   .subject = number(item.equip),
                   .by = {unit, unit, Cause::command}});
  }
  return Verdict::done;
}

}  // namespace

Verdict use_item(Combat& combat, CommandResults& results, Actor& actor, CommandKind kind, ItemId item) {
  InventoryTable& inventory = combat.inventory;
  const UnitId unit = actor.holder().id();
  const auto [row, end] = inventory.table().find_rows(std::array{number(unit), number(item)});
  if (row == end || inventory.count[row] == 0) return Verdict::no_such_item;
  if ((actor.blocked() & bit(Control::item)) != 0) return Verdict::blocked;

  if (kind == CommandKind::equip) return equip(combat, results, row);
  if (kind == CommandKind::unequip) {
    if (inventory.equipped[row] == 0) return Verdict::not_equipped;
    wear_at_most(combat, row, inventory.equipped[row] - 1);
    return Verdict::done;
  }
  if (kind == CommandKind::consume) {
    if (combat.rules[item].consume == EffectId::none) return Verdict::wrong_item;
    actor.apply(unit, combat.rules[item].consume);
  }
  inventory.count.set(row, inventory.count[row] - 1);
  wear_at_most(combat, row, inventory.count[row]);
  if (inventory.count[row] == 0) results.used_up_items.push_back(row);
  return Verdict::done;
}

}  // namespace phalanx::sim
