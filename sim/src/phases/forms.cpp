#include "phases/forms.hpp"

#include "phases/orders.hpp"
#include "tables/keyed_rows.hpp"

namespace phalanx::sim {

namespace {

void start_its_way_anew(World& world, Row unit) {
  forget_route(world, unit);
  world.map_tables->walkers.flags.set(unit, 0);
}

void commit_forms(Combat& combat) {
  List<std::array<Cell, 2>> missing(combat.pool);
  for (const UnitId id : combat.drafts.transformed) {
    const Row unit = combat.row_of(id);
    combat.log({.kind = EventKind::transform, .target = id, .subject = number(combat.units.type[unit])});
    for (const AbilityId ability : combat.rules[combat.units.type[unit]].abilities) {
      const std::array key{number(id), number(ability)};
      if (const auto [first, last] = combat.cooldowns.table().find_rows(key); first == last)
        missing.push_back(key);
    }
    if (!combat.board) continue;
    // The new form may not cross what the old one did.
    start_its_way_anew(combat, unit);
    combat.space.map->settled_radii = 0;
  }
  sort_and_drop_repeats(missing);
  for (const Row row : insert_keys(combat.pool, combat.cooldowns.table(), missing))
    combat.cooldowns.charges.set(row, combat.rules[combat.cooldowns.ability[row]].charges);
}

void commit_sides(Combat& combat) {
  UnitTable& units = combat.units;
  const std::vector<UnitId>& converted = combat.drafts.converted;
  for (const UnitId id : converted) {
    const Row unit = combat.row_of(id);
    combat.log({.kind = EventKind::convert, .target = id, .subject = number(units.allegiance[unit])});
    give_order(combat, unit, Order::none);
    // Its route was its old side's.
    if (combat.board && combat.has_fog()) start_its_way_anew(combat, unit);
    units.set(unit, UnitFlag::self_ordered, false);
    units.set(unit, UnitFlag::played_out, false);
    for (auto [row, end] = combat.conduct.table().find_rows(std::array{number(id)}); row < end; ++row)
      combat.conduct.in_force.set(row, 0);
  }
  erase_keys(combat.pool, combat.orders.table(), converted);
  for (Row unit = 0; unit < units.rows(); ++unit) {
    if (std::ranges::binary_search(converted, units.target[unit])) set_target(combat, {unit});
  }
  const Row active = combat.row_of(combat.clock.active_unit[0]);
  if (active != no_row) combat.clock.active_team.set(0, units.allegiance[active]);
}

}  // namespace

void commit_forms_and_sides(Combat& combat) {
  for (std::vector<UnitId>* changed : {&combat.drafts.transformed, &combat.drafts.converted})
    sort_and_drop_repeats(*changed);
  if (!combat.drafts.transformed.empty()) commit_forms(combat);
  combat.drafts.awaiting_passives = combat.drafts.transformed;
  if (!combat.drafts.converted.empty()) commit_sides(combat);
  combat.drafts.transformed.clear();
  combat.drafts.converted.clear();
}

}  // namespace phalanx::sim
