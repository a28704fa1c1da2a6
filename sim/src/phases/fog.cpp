#include "phases/fog.hpp"

#include "effects/departed.hpp"
#include "numbers/runs.hpp"
#include "phases/orders.hpp"
#include "phases/seen_instances.hpp"
#include "space/terrain.hpp"
#include "tables/keyed_rows.hpp"

namespace phalanx::sim {

namespace {

/// One team's rows of `sightings`.
class Sightings {
 public:
  Sightings(Combat& combat, Row team)
      : combat_(&combat),
        table_(&combat.fog_tables->sightings),
        team_(combat.teams.id[team]),
        order_(&combat.view_order[team]),
        strangers_(combat.pool) {
    order_->resize(combat.roster_index.entries());
    std::tie(first_, end_) = table_->table().find_rows(std::array{number(team_)});
  }

  void note(UnitId unit, Sighting status, Point at) {
    if (const Row row = row_of(unit); row == no_row) {
      strangers_.push_back({unit, status, at});
    } else {
      write(row, status, at);
    }
  }

  [[nodiscard]] bool knows_dead(UnitId unit) const {
    const Row row = row_of(unit);
    return row != no_row && table_->status[row] == Sighting::dead;
  }

  /// Numbers those that the team has seen for the first time. Its own come in their order, and then the
  /// others by where they stand, since the order in which they were born is no business of the team's.
  void number_strangers() {
    if (strangers_.empty()) return;
    const auto order = [&](const Stranger& each) {
      const std::uint64_t rank = combat_->source_rank(team_, each.unit);
      const Point at = rank >> 32U == 0 ? Point{} : each.at;
      return std::tuple(rank >> 32U, at.x.wide() * combat_->facing_of(team_), at.y.raw, rank);
    };
    sort_stably_by(combat_->pool, strangers_, order);
    List<std::array<Cell, 3>> keys(combat_->pool);
    Column<std::int32_t>& units_seen = combat_->fog_tables->viewers.units_seen;
    const Row viewer = combat_->team_row(team_);
    for (auto nth = static_cast<Cell>(end_ - first_); const Stranger& each : strangers_) {
      units_seen.set(viewer, units_seen[viewer] + 1);
      keys.push_back({number(team_), units_seen[viewer], number(each.unit)});
      (*order_)[combat_->entry_of(each.unit)] = ++nth;
    }
    for (std::size_t i = 0; const Row row : insert_keys(combat_->pool, table_->table(), keys)) {
      table_->came_tick.set(row, combat_->now());
      table_->status.set(row, Sighting::out_of_sight);
      write(row, strangers_[i].status, strangers_[i].at);
      ++i;
    }
  }

 private:
  struct Stranger {
    UnitId unit = UnitId::none;
    Sighting status = Sighting::in_sight;
    Point at;
  };

  [[nodiscard]] Row row_of(UnitId unit) const {
    const std::int32_t nth = (*order_)[combat_->entry_of(unit)];
    return nth != 0 ? first_ + static_cast<Row>(nth - 1) : no_row;
  }

  void write(Row row, Sighting status, Point at) {
    const bool is_in_sight = status == Sighting::in_sight;
    // To come upon a corpse is not to have seen it fall.
    if (is_in_sight || table_->status[row] != Sighting::in_sight) table_->came_tick.set(row, combat_->now());
    if (!is_in_sight) table_->left_tick.set(row, combat_->now());
    table_->status.set(row, status);
    table_->x.set(row, is_in_sight ? Fixed{} : at.x);
    table_->y.set(row, is_in_sight ? Fixed{} : at.y);
  }

  Combat* combat_;
  SightingTable* table_;
  Team team_;
  std::vector<std::int32_t>* order_;
  List<Stranger> strangers_;
  Row first_ = 0;
  Row end_ = 0;
};

void commit_reveals(Combat& combat) {
  RevealTable& table = combat.fog_tables->reveals;
  const bool in_turns = combat.rules.catalog.turns;
  const auto moment_ends = [&](Team team) {
    return combat.team_clock(in_turns, team) + (in_turns ? 1 : combat.rules.catalog.tick_rate);
  };
  List<std::array<Cell, 3>> added(combat.pool);
  sort_and_drop_repeats(combat.waves.reveals);
  for (const auto& [team, unit] : combat.waves.reveals) {
    const auto [row, end] = table.table().find_rows(std::array{number(team), number(unit)});
    if (row < end) table.ends_at.set(row, moment_ends(team));
    if (row == end) added.push_back({number(team), number(unit), moment_ends(team)});
  }
  insert_keys(combat.pool, table.table(), added);
  List<Row> over(combat.pool);
  for (Row row = 0; row < table.rows(); ++row) {
    if (table.ends_at[row] <= combat.team_clock(in_turns, table.team[row]) ||
        combat.row_of(table.unit[row]) == no_row)
      over.push_back(row);
  }
  if (!over.empty()) table.table().erase(over);
}

/// By row of `units`: the enemies that see each unit wherever it is. Those are a team that it has struck,
/// one whose projectile homes in on it, and one whose unit it taunts or drives.
List<std::uint32_t> find_the_plain(const World& world) {
  const UnitTable& units = world.units;
  List<std::uint32_t> seen(units.rows(), 0, world.pool);
  const auto reveal = [&](UnitId unit, Team team) {
    if (const Row row = world.row_of(unit); row != no_row) seen[row] |= sight_bit(team);
  };
  const RevealTable& reveals = world.fog_tables->reveals;
  for (Row row = 0; row < reveals.rows(); ++row) reveal(reveals.unit[row], reveals.team[row]);
  for (Row row = 0; row < world.projectiles.rows(); ++row)
    reveal(world.projectiles.target[row], world.allegiance_of(world.projectiles.source[row]));
  const auto compels = [](const Hooks& hooks) { return hooks.has(Hook::compel) || hooks.has(Hook::drive); };
  const EffectTable& effects = world.effects;
  for (Row row = 0; compels(world.rules.hooks) && row < effects.rows(); ++row) {
    if (compels(world.rules[effects.effect[row]].hooks) && !effects.has(row, InstanceFlag::suppressed))
      reveal(effects.source[row], world.allegiance_of(effects.holder[row]));
  }
  return seen;
}

/// Where a unit stood as the round began, which is where a team that has lost it last saw it.
Point place_before(const Combat& combat, Row unit) {
  const auto& places = combat.space.seen_places;
  const auto found =
      std::ranges::lower_bound(places, combat.units.id[unit], {}, &std::pair<UnitId, Point>::first);
  return found != places.end() && found->first == combat.units.id[unit] ? found->second
                                                                        : combat.units.position(unit);
}

/// True if the team has lost sight of anyone.
bool look_at_units(Combat& combat, Row team, Sightings& sightings, std::span<const std::uint32_t> plain) {
  UnitTable& units = combat.units;
  const Team viewer = combat.teams.id[team];
  const std::uint32_t own = sight_bit(viewer);
  const View<Team> sides = units.allegiance.view();
  const TeamSight& sight = combat.space.sights[team];
  const Places places = units.places();
  const View<std::uint32_t> seen_by = units.seen_by.view();
  bool has_lost_any = false;
  for (Row unit = 0, rows = units.rows(); unit < rows; ++unit) {
    const bool sees = sides[unit] == viewer || (plain[unit] & own) != 0 ||
                      (sight.may_see(places[unit]) && sight.sees_unit(combat, combat.space, unit));
    if (sees == ((seen_by[unit] & own) != 0)) continue;
    units.seen_by.set(unit, units.seen_by[unit] ^ own);
    sightings.note(units.id[unit], sees ? Sighting::in_sight : Sighting::out_of_sight,
                   sees ? units.position(unit) : place_before(combat, unit));
    has_lost_any = has_lost_any || !sees;
  }
  return has_lost_any;
}

void look_at_things(Combat& combat, Row team, Sightings& sightings) {
  const Team viewer = combat.teams.id[team];
  const auto look = [&](Column<std::uint32_t>& seen_by, Row row, bool is_own, Point at) {
    const std::uint32_t before = seen_by[row];
    const bool sees = is_own || combat.space.sights[team].sees(combat, at, combat.facing_of(viewer));
    seen_by.set(row, sees ? before | sight_bit(viewer) : before & ~sight_bit(viewer));
    return seen_by[row] > before;
  };
  ProjectileTable& shots = combat.projectiles;
  // Where its own is stopped in the dark would tell a team who stands there.
  for (Row row = 0; row < shots.rows(); ++row) look(shots.seen_by, row, false, {shots.x[row], shots.y[row]});
  ZoneTable& zones = combat.zones;
  for (Row row = 0; row < zones.rows(); ++row)
    look(zones.seen_by, row, zones.team[row] == viewer, {zones.x[row], zones.y[row]});
  for (Row row = 0; row < combat.corpses.rows(); ++row) {
    const UnitId unit = combat.corpses.unit[row];
    const Point at = last_position(combat, unit).value_or(Point{});
    const bool is_own = combat.team_of(unit) == viewer;
    if (!is_own && !combat.is_corpse(unit)) {
      combat.corpses.seen_by.set(row, combat.corpses.seen_by[row] & ~sight_bit(viewer));
    } else if (look(combat.corpses.seen_by, row, is_own, at) && !sightings.knows_dead(unit)) {
      sightings.note(unit, Sighting::dead, at);
    }
  }
}

/// One that was told to attack goes to where it last saw its target.
void forget_unseen_targets(Combat& combat) {
  UnitTable& units = combat.units;
  for (Row unit = 0; unit < units.rows(); ++unit) {
    const Row target = combat.row_of(units.target[unit]);
    if (target == no_row || combat.knows_of(unit, target)) continue;
    if (units.order[unit] == Order::attack && !units.has(unit, UnitFlag::self_ordered) &&
        units.value(AttributeId::move_speed)[unit] > Fixed{}) {
      give_order(combat, unit, Order::move, UnitId::none, place_before(combat, target));
    } else {
      set_target(combat, {unit});
    }
  }
}

}  // namespace

void open_fog(Combat& combat) {
  if (!combat.has_fog()) return;
  FogTables& fog = *combat.fog_tables;
  for (Row team = fog.viewers.rows(); team < combat.teams.rows(); ++team)
    fog.viewers.team.set(fog.viewers.append(), combat.teams.id[team]);
  combat.space.sights.resize(combat.teams.rows());
  combat.view_order.assign(combat.teams.rows(), std::vector<std::int32_t>(combat.roster_index.entries()));
  for (Row team = 0; team < combat.teams.rows(); ++team) {
    auto [row, end] = fog.sightings.table().find_rows(std::array{number(combat.teams.id[team])});
    for (std::int32_t nth = 1; row < end; ++row, ++nth)
      combat.view_order[team][combat.entry_of(fog.sightings.unit[row])] = nth;
  }
}

void note_last_sight(Combat& combat) {
  if (!combat.has_fog()) return;
  const UnitTable& units = combat.units;
  combat.space.seen_places.clear();
  const Places places = units.places();
  const View<UnitId> ids = units.id.view();
  const View<Team> sides = units.allegiance.view();
  const View<std::uint32_t> seen_by = units.seen_by.view();
  const bool converts = combat.rules.converts;
  for (Row unit = 0, rows = units.rows(); unit < rows; ++unit) {
    if (converts || seen_by[unit] != sight_bit(sides[unit]))
      combat.space.seen_places.emplace_back(ids[unit], places[unit]);
  }
  for (Row team = 0; !combat.deaths.rows.empty() && team < combat.teams.rows(); ++team) {
    Sightings sightings(combat, team);
    for (const Row unit : combat.deaths.rows) {
      if (combat.is_seen_by(combat.teams.id[team], unit))
        sightings.note(combat.units.id[unit], Sighting::dead, combat.units.position(unit));
    }
  }
}

void commit_sight(Combat& combat) {
  if (!combat.has_fog()) return;
  combat.note_largest_radius();
  combat.space.forget_places();
  commit_reveals(combat);
  if (combat.board) combat.space.map->fields_of_view.make_room();
  const List<std::uint32_t> plain = find_the_plain(combat);
  bool has_lost_any = false;
  for (Row team = 0; team < combat.teams.rows(); ++team) {
    TeamSight& sight = combat.space.sights[team];
    sight.look(combat, combat.space, combat.teams.id[team]);
    if (combat.board)
      learn_terrain(combat, *combat.space.map, combat.teams.id[team],
                    [&](MapCell cell) { return sight.sees(cell); });
    Sightings sightings(combat, team);
    has_lost_any = look_at_units(combat, team, sightings, plain) || has_lost_any;
    look_at_things(combat, team, sightings);
    sightings.number_strangers();
  }
  number_seen_instances(combat);
  if (has_lost_any) forget_unseen_targets(combat);
  combat.space.forget_places();
}

}  // namespace phalanx::sim
