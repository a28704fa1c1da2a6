#include <array>

#include "effects/drafts.hpp"
#include "effects/held.hpp"
#include "runs.hpp"
#include "tick/outcome.hpp"
#include "tick/phases.hpp"
#include "tick/projectiles.hpp"
#include "tick/shoves.hpp"
#include "tick/summons.hpp"

namespace phalanx::sim {
namespace {

void move_units(World& world) {
  for (Row unit = 0, rows = world.units.rows(); unit < rows; ++unit) {
    world.units.x.set(unit, world.intents.destinations[unit].x);
    world.units.y.set(unit, world.intents.destinations[unit].y);
  }
}

/// Erases `rows`, and the rows of the dead, from a table whose key begins with a unit.
void erase_with_the_dead(const World& world, Table& table, std::vector<Row>& rows) {
  if (table.rows() == 0) return;
  for (const Row unit : world.intents.dead_rows) {
    const auto [first, last] = table.find_rows(std::array{number(world.units.id[unit])});
    for (Row row = first; row < last; ++row) rows.push_back(row);
  }
  sort_and_drop_repeats(rows);
  table.erase(rows);
  rows.clear();
}

void remove_the_dead(World& world) {
  Intents& intents = world.intents;
  erase_with_the_dead(world, world.inventory.table(), intents.used_up_items);
  std::vector<Row> rows;
  erase_with_the_dead(world, world.cooldowns.table(), rows);
  erase_with_the_dead(world, world.last_commands.table(), rows);
  erase_with_the_dead(world, world.casts.table(), rows);
  world.units.table().erase(intents.dead_rows);
  for (const Row unit : intents.dead_rows) intents.dead[unit] = 0;
  intents.dead_rows.clear();
}

}  // namespace

void commit(World& world) {
  // An overloaded tick stopped part of the way through its units, so what it gathered would be unfair.
  if (!world.is_overloaded()) {
    std::ranges::sort(world.intents.dead_rows);
    land_shoves(world);
    land_projectiles(world);
    const Summons summons(world);
    const bool rows_move = !world.intents.drafts.empty() || !world.intents.dead_rows.empty();
    move_units(world);
    if (rows_move) land_drafts(world);
    remove_the_dead(world);
    if (rows_move) world.reindex();
    world.forget_places();
    if (world.rules.hooks.has(Hook::follow)) {
      reshape_unclamped(world);
      const std::vector<UnitId> changed = std::exchange(world.intents.reshape_at_commit, {});
      summons.arrive(world);
      world.intents.reshape_at_commit = changed;
      follow_the_battle(world, 0);
      reshape_the_changed(world);
    } else {
      reshape_the_changed(world);
      summons.arrive(world);
    }
  }
  judge_outcome(world);
}

}  // namespace phalanx::sim
