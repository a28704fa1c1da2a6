#include "tick/items.hpp"

#include <array>

#include "effects/drafts.hpp"
#include "effects/held.hpp"
#include "tick/waves.hpp"

namespace phalanx::sim {
namespace {

/// Leaves at most `copies` of a row of `inventory` worn, and takes the effects of the others.
void wear_at_most(World& world, Row row, std::int32_t copies) {
  InventoryTable& inventory = world.inventory;
  if (inventory.equipped[row] <= copies) return;
  inventory.equipped.set(row, copies);
  const ItemId item = inventory.item[row];
  std::int32_t kept = 0;
  for_each_held(
      world, world.row_of(inventory.unit[row]),
      [&](EffectId held) { return held == world.rules[item].equip; },
      [&](Row instance) {
        if (world.effects.item[instance] == item && ++kept > copies)
          world.intents.drafts[draft_for(world, instance)].removal = Removal::unequipped;
      });
}

Verdict equip(World& world, Row row) {
  InventoryTable& inventory = world.inventory;
  const UnitId unit = inventory.unit[row];
  const ItemId id = inventory.item[row];
  const ItemDef& item = world.rules[id];
  if (!item.can_be_worn()) return Verdict::wrong_item;
  if (inventory.equipped[row] >= (item.slot >= 0 ? 1 : inventory.count[row]))
    return Verdict::already_equipped;
  // Changing gear is free, so without this a player could make a tick run as many rounds as they liked.
  if (!world.rules.catalog.turns && ++world.intents.equips[{unit, id}] > inventory.count[row])
    return Verdict::cooling_down;
  for (auto [other, end] = inventory.table().find_rows(std::array{number(unit)}); other < end; ++other) {
    if (item.shares_slot_with(world.rules[inventory.item[other]])) wear_at_most(world, other, 0);
  }
  inventory.equipped.set(row, inventory.equipped[row] + 1);
  if (item.equip != EffectId::none) {
    queue(world, {.kind = Action::Kind::apply,
                  .item = id,
                  .target = world.row_of(unit),
                  .subject = number(item.equip),
                  .by = {unit, unit, Cause::command}});
  }
  return Verdict::done;
}

}  // namespace

Verdict use_item(World& world, Actor& actor, CommandKind kind, ItemId item) {
  InventoryTable& inventory = world.inventory;
  const UnitId unit = actor.holder().id();
  const auto [row, end] = inventory.table().find_rows(std::array{number(unit), number(item)});
  if (row == end || inventory.count[row] == 0) return Verdict::no_such_item;
  if ((actor.blocked() & bit(Control::item)) != 0) return Verdict::blocked;

  if (kind == CommandKind::equip) return equip(world, row);
  if (kind == CommandKind::unequip) {
    if (inventory.equipped[row] == 0) return Verdict::not_equipped;
    wear_at_most(world, row, inventory.equipped[row] - 1);
    return Verdict::done;
  }
  if (kind == CommandKind::consume) {
    if (world.rules[item].consume == EffectId::none) return Verdict::wrong_item;
    actor.apply(unit, world.rules[item].consume);
  }
  inventory.count.set(row, inventory.count[row] - 1);
  wear_at_most(world, row, inventory.count[row]);
  if (inventory.count[row] == 0) world.intents.used_up_items.push_back(row);
  return Verdict::done;
}

}  // namespace phalanx::sim
