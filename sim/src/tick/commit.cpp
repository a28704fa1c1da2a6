#include <array>

#include "chunks.hpp"
#include "effects/drafts.hpp"
#include "effects/held.hpp"
#include "runs.hpp"
#include "state/departed.hpp"
#include "tick/impact.hpp"
#include "tick/phases.hpp"
#include "tick/projectiles.hpp"
#include "tick/shoves.hpp"
#include "tick/summons.hpp"

namespace phalanx::sim {
namespace {

void move_units(World& world) {
  // In a turn few units move, and columns that are left alone need no hashing or diffing.
  if (world.rules.catalog.turns) {
    for (Row unit = 0; unit < world.units.rows(); ++unit) {
      world.units.x.set(unit, world.intents.destinations[unit].x);
      world.units.y.set(unit, world.intents.destinations[unit].y);
    }
    return;
  }
  const std::span<Cell> x = world.units.x.edit();
  const std::span<Cell> y = world.units.y.edit();
  for_each_chunk(*world.executor, x.size(), [&](std::size_t /*chunk*/, Row first, Row last) {
    const Point* destinations = world.intents.destinations.data();
    for (std::size_t unit = first; unit < last; ++unit) {
      x[unit] = destinations[unit].x.raw;
      y[unit] = destinations[unit].y.raw;
    }
  });
}

/// Erases the rows of the dead, and `others`, from a table whose key begins with a unit.
void erase_with_the_dead(const World& world, Table& table, std::span<const Row> others = {}) {
  if (table.rows() == 0) return;
  List<Row> rows(others.begin(), others.end(), world.pool);
  for (const Row unit : world.intents.dead_rows) {
    const auto [first, last] = table.find_rows(std::array{number(world.units.id[unit])});
    for (Row row = first; row < last; ++row) rows.push_back(row);
  }
  sort_and_drop_repeats(rows);
  table.erase(rows);
}

void replace_rows(World& world) {
  Intents& intents = world.intents;
  const bool effects_change = !intents.drafts.empty() || !intents.dead_rows.empty();
  if (effects_change) land_drafts(world);
  erase_with_the_dead(world, world.inventory.table(), intents.used_up_items);
  intents.used_up_items.clear();
  if (intents.dead_rows.empty()) {
    if (effects_change) world.reindex_effects();
    return;
  }
  erase_with_the_dead(world, world.cooldowns.table());
  erase_with_the_dead(world, world.last_commands.table());
  erase_with_the_dead(world, world.casts.table());
  world.units.table().survey();
  world.units.table().replace(intents.dead_rows, {}, *world.executor);
  for (const Row unit : intents.dead_rows) intents.dead[unit] = 0;
  intents.dead_rows.clear();
  world.reindex();
}

void clamp_resources_of(World& world, std::span<const UnitId> units) {
  for (const UnitId id : units) {
    if (const Row unit = world.row_of(id); unit != no_row) clamp_resources(world, unit);
  }
}

void reshape_and_summon(World& world, const Summons& summons) {
  std::vector<UnitId>& changed = world.intents.reshape_at_commit;
  reshape_the_changed(world);
  // What follows the battle sees the summons, and may raise a maximum again, so clamping waits for it.
  const List<UnitId> reshaped(changed.begin(), changed.end(), world.pool);
  changed.clear();
  summons.arrive(world);
  if (world.rules.hooks.has(Hook::follow)) follow_the_battle(world, 0);
  reshape_the_changed(world);
  clamp_resources_of(world, reshaped);
  clamp_resources_of(world, changed);
  changed.clear();
}

}  // namespace

void commit(World& world) {
  // An overloaded tick stopped part of the way through its units, so what it gathered would be unfair.
  if (world.is_overloaded()) return;
  std::ranges::sort(world.intents.dead_rows);
  land_shoves(world);
  land_projectiles(world);
  const Summons summons(world);
  move_units(world);
  keep_the_departed(world);
  replace_rows(world);
  world.forget_places();
  reshape_and_summon(world, summons);
  land_overflows(world);
  world.take_census();
}

}  // namespace phalanx::sim
