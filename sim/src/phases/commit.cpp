#include <array>

#include "effects/departed.hpp"
#include "effects/drafts.hpp"
#include "effects/held.hpp"
#include "effects/waves.hpp"
#include "numbers/runs.hpp"
#include "phases/births.hpp"
#include "phases/phases.hpp"
#include "phases/projectiles.hpp"
#include "space/cell_moves.hpp"
#include "space/routes.hpp"
#include "space/space.hpp"
#include "space/terrain.hpp"

namespace phalanx::sim {
namespace {

/// Erases the rows of the dead, and `others`, from a table whose key begins with a unit.
void erase_with_the_dead(const Combat& combat, Table& table, std::span<const Row> others = {}) {
  if (table.rows() == 0) return;
  List<Row> rows(others.begin(), others.end(), combat.pool);
  for (const Row unit : combat.deaths.rows) {
    const auto [first, last] = table.find_rows(std::array{number(combat.units.id[unit])});
    for (Row row = first; row < last; ++row) rows.push_back(row);
  }
  sort_and_drop_repeats(rows);
  table.erase(rows);
}

void replace_rows(Combat& combat, std::span<const Row> used_up_items) {
  const bool effects_change = !combat.drafts.all.empty() || !combat.deaths.rows.empty();
  if (effects_change) commit_drafts(combat);
  erase_with_the_dead(combat, combat.inventory.table(), used_up_items);
  if (combat.deaths.rows.empty()) {
    if (effects_change) combat.index_rows(false);
    return;
  }
  erase_with_the_dead(combat, combat.cooldowns.table());
  erase_with_the_dead(combat, combat.last_commands.table());
  erase_with_the_dead(combat, combat.casts.table());
  erase_with_the_dead(combat, combat.orders.table());
  erase_with_the_dead(combat, combat.conduct.table());
  erase_with_the_dead(combat, combat.initiative.table());
  if (combat.board) combat.map_tables->walkers.table().erase(combat.deaths.rows);
  combat.units.table().survey();
  combat.units.table().replace(combat.deaths.rows, {}, *combat.executor);
  for (const Row unit : combat.deaths.rows) combat.deaths.is_dead[unit] = 0;
  combat.deaths.rows.clear();
  combat.index_rows(true);
}

void clamp_resources_of(World& world, std::span<const UnitId> units) {
  for (const UnitId id : units) {
    if (const Row unit = world.row_of(id); unit != no_row) clamp_resources(world, unit);
  }
}

void recompute_and_summon(Combat& combat, const Arrivals& arrivals) {
  std::vector<UnitId>& changed = combat.drafts.stale_at_commit;
  recompute_the_changed(combat);
  // What follows the battle sees the summons, and may raise a maximum again, so clamping waits for it.
  const List<UnitId> recomputed(changed.begin(), changed.end(), combat.pool);
  changed.clear();
  arrivals.arrive(combat);
  if (combat.rules.hooks.has(Hook::follow)) update_followers(combat, 0);
  recompute_the_changed(combat);
  clamp_resources_of(combat, recomputed);
  clamp_resources_of(combat, changed);
  changed.clear();
}

void commit_map(Combat& combat) {
  commit_terrain(combat, combat.space);
  if (combat.rules.catalog.turns) erase_unused_routes(combat);
}

}  // namespace

void commit(Combat& combat, const CommandResults& commands, ProjectileChanges& projectile_changes) {
  // An overloaded tick stopped part of the way through its units, so what it gathered would be unfair.
  if (combat.is_overloaded()) return;
  std::ranges::sort(combat.deaths.rows);
  commit_forced_moves(combat, combat.space);
  if (combat.on_cells()) commit_cell_moves(combat, combat.space);
  commit_projectiles(combat, combat.space.moves, projectile_changes);
  const Arrivals arrivals(combat);
  combat.space.moves.commit(combat);
  keep_the_departed(combat);
  replace_rows(combat, commands.used_up_items);
  combat.space.forget_places();
  recompute_and_summon(combat, arrivals);
  if (combat.board) commit_map(combat);
  commit_overheals(combat);
  combat.count_living();
}

}  // namespace phalanx::sim
