#include "phases/seen_instances.hpp"

#include <numeric>

#include "numbers/runs.hpp"
#include "tables/keyed_rows.hpp"

namespace phalanx::sim {

namespace {

/// A row of `seen_instances`, up to its number.
using SeenInstance = std::array<Cell, 5>;

bool shows(const World& world, Team team, Row instance) {
  const Row holder = world.row_of(world.effects.holder[instance]);
  return world.is_seen_by(team, holder) &&
         (world.units.allegiance[holder] == team ||
          !world.rules.catalog.effects.labels()[index(world.effects.effect[instance])].is_private);
}

/// Both tables are in held order, so one pass pairs them.
void compare(World& world, Team team, List<Row>& leaving, List<SeenInstance>& coming) {
  const EffectTable& effects = world.effects;
  SeenInstanceTable& seen = world.fog_tables->seen_instances;
  auto [known, end] = seen.table().find_rows(std::array{number(team)});
  const auto key_of = [](const auto& table, Row row) {
    return std::tuple(table.holder[row], table.effect[row], table.uid[row]);
  };
  const auto let_go = [&](Row row) {
    if (seen.gone_tick[row] == Tick{}) seen.gone_tick.set(row, world.now());
    if (seen.gone_tick[row] != world.now()) leaving.push_back(row);
  };
  for (Row row = 0; row < effects.rows(); ++row) {
    while (known < end && seen.uid[known] != effects.uid[row] && key_of(seen, known) < key_of(effects, row))
      let_go(known++);
    if (known < end && key_of(seen, known) == key_of(effects, row)) {
      ++known;
    } else if (shows(world, team, row)) {
      coming.push_back(
          {number(team), number(effects.holder[row]), number(effects.effect[row]), number(effects.uid[row])});
    }
  }
  while (known < end) let_go(known++);
}

}  // namespace

void number_seen_instances(Combat& combat) {
  FogTables& fog = *combat.fog_tables;
  List<Row> leaving(combat.pool);
  List<SeenInstance> coming(combat.pool);
  List<std::size_t> order(combat.pool);
  for (Row team = 0; team < combat.teams.rows(); ++team) {
    const std::size_t first = coming.size();
    compare(combat, combat.teams.id[team], leaving, coming);
    order.resize(coming.size() - first);
    std::iota(order.begin(), order.end(), first);
    sort_stably_by(combat.pool, order, [&](std::size_t each) {
      return combat.view_order[team][combat.entry_of(UnitId{coming[each][1]})];
    });
    for (const std::size_t each : order) {
      fog.viewers.instances_seen.set(team, fog.viewers.instances_seen[team] + 1);
      coming[each].back() = fog.viewers.instances_seen[team];
    }
  }
  if (!leaving.empty()) fog.seen_instances.table().erase(leaving);
  insert_keys(combat.pool, fog.seen_instances.table(), coming);
}

}  // namespace phalanx::sim
