#include "phases/forgetting.hpp"

#include <algorithm>

#include "numbers/runs.hpp"
#include "phases/fog.hpp"
#include "tables/keyed_rows.hpp"

namespace phalanx::sim {
namespace {

/// Looking for what to forget takes a pass over the state, so not every tick does it.
constexpr std::int32_t ticks_between_purges = 8;

/// Results and scripts name the units that a team began with, so those are never forgotten.
bool is_among_the_first(const World& world, Row listed) {
  return world.roster.place[listed] < world.teams.starting_units[world.team_row(world.roster.team[listed])];
}

/// If the rows of `sightings` are more than a team remembers, adds to `leaving` all but the latest.
void pick_the_oldest(const World& world, List<Row>& rows, List<Row>& leaving) {
  const std::int32_t most = world.rules.settings.max_remembered;
  if (std::ssize(rows) <= most) return;
  sort_stably_by(world.pool, rows, [&](Row row) { return world.fog_tables->sightings.left_tick[row]; });
  leaving.insert(leaving.end(), rows.begin(), rows.end() - most / 2);
}

/// What a team forgets shows in its view, so it must follow from what the team knows. Whether an unseen unit
/// lives, and what refers to it, are secrets.
void pick_stale_sightings(const World& world, Team team, List<Row>& leaving) {
  const SightingTable& sightings = world.fog_tables->sightings;
  const auto [first, end] = sightings.table().find_rows(std::array{number(team)});
  if (std::cmp_less_equal(end - first, world.rules.settings.max_remembered)) return;
  List<Row> lost(world.pool);
  List<Row> dead(world.pool);
  for (Row row = first; row < end; ++row) {
    if (sightings.status[row] == Sighting::in_sight) continue;
    const UnitId unit = sightings.unit[row];
    const Row corpse = world.corpse_row(unit);
    if (corpse != no_row && (world.corpses.seen_by[corpse] & sight_bit(team)) != 0) continue;
    if (world.team_of(unit) == team && is_among_the_first(world, world.roster_row(unit))) continue;
    (sightings.status[row] == Sighting::dead ? dead : lost).push_back(row);
  }
  pick_the_oldest(world, lost, leaving);
  pick_the_oldest(world, dead, leaving);
}

bool forget_sightings(World& world) {
  List<Row> leaving(world.pool);
  for (Row team = 0; team < world.teams.rows(); ++team)
    pick_stale_sightings(world, world.teams.id[team], leaving);
  std::ranges::sort(leaving);
  world.fog_tables->sightings.table().erase(leaving);
  return !leaving.empty();
}

/// By entry of the roster: 1 if a cell of another table names the unit.
List<std::uint8_t> find_the_named(const World& world) {
  List<std::uint8_t> named(world.roster_index.entries(), 0, world.pool);
  for (const Table& table : world.state.tables) {
    for (std::size_t column = 0; &table != &world.roster.table() && column < table.columns(); ++column) {
      if (table.schema().columns[column].type != ColumnType::unit) continue;
      for (const Cell unit : table.column(column)) named[world.entry_of(UnitId{unit})] = 1;
    }
  }
  const EffectTable& effects = world.effects;
  for (Row row = 0; row < effects.rows(); ++row) {
    for (const std::size_t slot : world.rules[effects.effect[row]].unit_slots)
      named[world.entry_of(UnitId{effects.slots[slot][row]})] = 1;
  }
  return named;
}

/// A named unit keeps its summoner, which its formulas can read. That keeps no summoner of its own, or a line
/// of summons that summon would be kept back to the first.
List<Row> find_the_unneeded(const World& world) {
  const RosterTable& roster = world.roster;
  const List<std::uint8_t> named = find_the_named(world);
  List<std::uint8_t> needed(named.begin(), named.end(), world.pool);
  for (Row row = 0; row < roster.rows(); ++row) {
    if (named[row + 1] != 0) needed[world.entry_of(roster.summoner[row])] = 1;
  }
  List<Row> rows(world.pool);
  for (Row row = 0; row < roster.rows(); ++row) {
    if (needed[row + 1] == 0 && !is_among_the_first(world, row)) rows.push_back(row);
  }
  return rows;
}

void add_to_totals(World& world, Row listed) {
  const RosterTable& roster = world.roster;
  ForgottenTable& totals = world.forgotten;
  const std::array key{number(roster.team[listed]), number(roster.seat[listed]), number(roster.type[listed])};
  const auto [row, end] = totals.table().find_rows(key);
  if (row == end) insert_keys(world.pool, totals.table(), std::array<std::array<Cell, 3>, 1>{key});
  totals.add_unit(row, roster.total_dealt(listed));
}

/// No more rows than these can be unneeded. It spares an ordinary battle the search.
std::int64_t count_latecomers(const World& world) {
  std::int64_t rows = world.roster.rows();
  for (Row team = 0; team < world.teams.rows(); ++team)
    rows -= std::min(world.teams.places_taken[team], world.teams.starting_units[team]);
  return std::min<std::int64_t>(rows, world.roster.rows() - world.units.rows());
}

bool forget_units(Combat& combat) {
  const std::int32_t most = combat.rules.settings.max_remembered;
  if (count_latecomers(combat) <= most) return false;
  const List<Row> leaving = find_the_unneeded(combat);
  if (std::ssize(leaving) <= most) return false;
  for (const Row row : leaving) add_to_totals(combat, row);
  combat.roster.table().erase(leaving);
  combat.index_rows(true);
  return true;
}

}  // namespace

void forget_the_dead(Combat& combat) {
  if (combat.now().count % ticks_between_purges != 0 || combat.clock.never_forgets[0] != 0) return;
  const bool forgot_sightings = combat.has_fog() && forget_sightings(combat);
  if (forget_units(combat) || forgot_sightings) open_fog(combat);
}

}  // namespace phalanx::sim
