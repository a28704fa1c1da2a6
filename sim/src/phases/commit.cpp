#include <array>

#include "effects/departed.hpp"
#include "effects/drafts.hpp"
#include "effects/held.hpp"
#include "effects/left_zones.hpp"
#include "effects/waves.hpp"
#include "numbers/runs.hpp"
#include "phases/births.hpp"
#include "phases/corpses.hpp"
#include "phases/fog.hpp"
#include "phases/forms.hpp"
#include "phases/phases.hpp"
#include "phases/projectiles.hpp"
#include "space/cell_moves.hpp"
#include "space/distance.hpp"
#include "space/routes.hpp"
#include "space/space.hpp"
#include "space/terrain.hpp"
#include "tables/keyed_rows.hpp"

namespace phalanx::sim {
namespace {

/// `gone` are the units that have left for good.
void replace_rows(Combat& combat, std::span<const UnitId> gone, std::span<const Row> used_up_items) {
  const bool effects_change = !combat.drafts.all.empty() || !combat.deaths.rows.empty();
  if (effects_change) commit_drafts(combat);
  erase_keys(combat.pool, combat.inventory.table(), gone, used_up_items);
  for (TypedTable* kept_by_corpses :
       std::array<TypedTable*, 3>{&combat.cooldowns, &combat.conduct, &combat.lives})
    erase_keys(combat.pool, kept_by_corpses->table(), gone);
  if (combat.deaths.rows.empty()) {
    if (effects_change) combat.index_rows(false);
    return;
  }
  erase_keys(combat.pool, combat.orders.table(),
             combat.deaths.rows | std::views::transform([&](Row unit) { return combat.units.id[unit]; }));
  for_each_table_beside_units(combat, [&](Table& table) { table.erase(combat.deaths.rows); });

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

/// Notes how far each unit is about to go, for its triggers.
void note_moves(World& world, const Space& space) {
  for (Row unit = 0; unit < world.units.rows(); ++unit) {
    const bool is_only_jostled = !space.steps_itself.empty() && !space.steps_itself[unit] &&
                                 !std::ranges::binary_search(space.forced_moves, unit, {}, &ForcedMove::unit);
    if (!is_only_jostled)
      world.units.moved.set(
          unit, world.units.moved[unit] +
                    Fixed::thousandths(distance(world, world.units.position(unit), space.moves[unit])));
  }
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
  if (combat.rules.hooks.has(Signal::moved)) note_moves(combat, combat.space);
  if (combat.rules.leaves_zones) commit_zones(combat);
  const List<UnitId> gone = commit_corpses(combat);
  const Arrivals arrivals(combat);
  note_last_sight(combat);
  combat.space.moves.commit(combat);
  keep_the_departed(combat);
  replace_rows(combat, gone, commands.used_up_items);
  combat.space.forget_places();
  recompute_and_summon(combat, arrivals);
  commit_forms_and_sides(combat);
  if (combat.board) commit_map(combat);
  commit_overheals(combat);
  combat.count_living();
  commit_sight(combat);
}

}  // namespace phalanx::sim
