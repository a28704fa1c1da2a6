#include "tick/items.hpp"

#include <array>

#include "effects/drafts.hpp"
#include "effects/held.hpp"
#include "tick/waves.hpp"

namespace phalanx::sim {

Belongings::Belongings(World& world, Row unit) : world_(&world), unit_(unit) {
  std::tie(first_, last_) = world.inventory.table().find_rows(std::array{number(world.units.id[unit])});
  for (Row row = first_; row < last_; ++row) equipped_before_.push_back(world.inventory.equipped[row]);
}

Verdict Belongings::use(Actor& actor, CommandKind kind, ItemId item) {
  InventoryTable& inventory = world_->inventory;
  Row row = first_;
  while (row < last_ && inventory.item[row] != item) ++row;
  if (row == last_ || inventory.count[row] == 0) return Verdict::no_such_item;
  if (world_->units.is_blocked(unit_, Control::item)) return Verdict::blocked;

  if (kind == CommandKind::equip) return equip(row);
  if (kind == CommandKind::unequip) {
    if (inventory.equipped[row] == 0) return Verdict::not_equipped;
    inventory.equipped.set(row, inventory.equipped[row] - 1);
    return Verdict::done;
  }
  if (kind == CommandKind::consume) {
    if (world_->rules[item].consume == EffectId::none) return Verdict::wrong_item;
    actor.apply(actor.holder().id(), world_->rules[item].consume);
  }
  use_up(row);
  return Verdict::done;
}

Verdict Belongings::equip(Row row) {
  InventoryTable& inventory = world_->inventory;
  const ItemDef& item = world_->rules[inventory.item[row]];
  if (!item.can_be_worn()) return Verdict::wrong_item;
  if (inventory.equipped[row] >= (item.slot >= 0 ? 1 : inventory.count[row]))
    return Verdict::already_equipped;
  for (Row other = first_; other < last_; ++other) {
    if (item.shares_slot_with(world_->rules[inventory.item[other]])) inventory.equipped.set(other, 0);
  }
  inventory.equipped.set(row, inventory.equipped[row] + 1);
  return Verdict::done;
}

void Belongings::use_up(Row row) {
  InventoryTable& inventory = world_->inventory;
  inventory.count.set(row, inventory.count[row] - 1);
  inventory.equipped.set(row, std::min(inventory.equipped[row], inventory.count[row]));
  if (inventory.count[row] == 0) world_->intents.used_up_items.push_back(row);
}

void Belongings::finish() {
  World& world = *world_;
  const UnitId self = world.units.id[unit_];
  for (Row row = first_; row < last_; ++row) {
    const ItemId item = world.inventory.item[row];
    const EffectId effect = world.rules[item].equip;
    const std::int32_t worn = world.inventory.equipped[row];
    const std::int32_t worn_before = equipped_before_[row - first_];
    if (effect == EffectId::none || worn == worn_before) continue;
    for (std::int32_t copy = worn_before; copy < worn; ++copy) {
      queue(world, {.kind = Action::Kind::apply,
                    .item = item,
                    .target = unit_,
                    .subject = number(effect),
                    .by = {self, self, Cause::command}});
    }
    std::int32_t kept = 0;
    for_each_held(
        world, unit_, [&](EffectId held) { return held == effect; },
        [&](Row instance) {
          if (world.effects.item[instance] == item && ++kept > worn)
            world.intents.drafts[draft_for(world, instance)].removal = Removal::unequipped;
        });
  }
}

}  // namespace phalanx::sim
