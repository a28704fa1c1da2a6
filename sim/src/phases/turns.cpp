#include "phases/turns.hpp"

#include "effects/evaluate.hpp"
#include "effects/held.hpp"
#include "effects/waves.hpp"
#include "numbers/runs.hpp"
#include "phases/abilities.hpp"
#include "phases/later_spawns.hpp"
#include "phases/seats.hpp"

namespace phalanx::sim {
namespace {

struct Turn {
  Team team = Team::none;
  /// By initiative. It is none there too if nobody is left to play.
  UnitId unit = UnitId::none;
};

Turn present_turn(const World& world) { return {world.clock.active_team[0], world.clock.active_unit[0]}; }

List<Row> units_of(const World& world, Turn turn) {
  List<Row> rows(world.pool);
  if (world.by_initiative()) {
    if (const Row unit = world.row_of(turn.unit); unit != no_row) rows.push_back(unit);
    return rows;
  }
  for (Row unit = 0; unit < world.units.rows(); ++unit) {
    if (world.units.allegiance[unit] == turn.team) rows.push_back(unit);
  }
  if (world.rules.converts)
    sort_stably_by(world.pool, rows, [&](Row unit) { return world.foreignness(unit); });
  return rows;
}

/// A unit that has just fallen gets no turn, unless it may yet survive.
bool can_take_a_turn(const World& world, Row unit) {
  return (world.units.base(AttributeId::hp)[unit] > Fixed{} || listens_for_dying(world, unit)) &&
         !world.has_conceded(world.units.allegiance[unit]);
}

void count_a_turn(World& world, Row team) {
  world.teams.turns_ended.set(team, world.teams.turns_ended[team] + 1);
}

/// A team that is passed over while it waits for units counts a turn all the same, or they would never be
/// due. Nor would its zones, its corpses or a spell that has taken its units from it ever end.
Turn next_team_to_play(World& world) {
  const Team active = world.clock.active_team[0];
  std::array<bool, limits::max_teams + 1> standing{};
  for (Row unit = 0; unit < world.units.rows(); ++unit) {
    if (can_take_a_turn(world, unit)) standing[index(world.units.allegiance[unit])] = true;
  }
  for (Row steps = 1; steps < world.teams.rows(); ++steps) {
    const Row row = world.team_after(active, steps);
    const Team team = world.teams.id[row];
    if (standing[index(team)] || (!world.has_conceded(team) && has_spawn_for_its_turn(world, team)))
      return {team};
    if (has_spawns_to_come(world, team) || world.rules.converts || world.rules.leaves_zones ||
        world.rules.keeps_corpses)
      count_a_turn(world, row);
  }
  return {active};
}

/// The unit with the highest `turn_order` among those that have not had a turn in this round.
Turn next_in_round(Combat& combat) {
  const UnitTable& units = combat.units;
  const std::int32_t round = combat.teams.turns_ended[0] + 1;
  const Team first = combat.opening_team();
  Row best = no_row;
  std::pair<std::int64_t, std::uint64_t> best_rank;
  for (Row unit = 0; unit < units.rows(); ++unit) {
    if (combat.initiative.round[unit] >= round || !can_take_a_turn(combat, unit)) continue;
    const UnitId id = units.id[unit];
    const std::pair rank(-evaluate_formula(combat, combat.rules.settings.turn_order, {id, id}),
                         combat.source_rank(first, id));
    if (best != no_row && rank >= best_rank) continue;
    best = unit;
    best_rank = rank;
  }
  if (best == no_row) return {first};
  combat.initiative.round.set(best, round);
  return {units.allegiance[best], units.id[best]};
}

Turn next_unit_to_play(Combat& combat) {
  if (const Turn next = next_in_round(combat); next.unit != UnitId::none) return next;
  for (Row team = 0; team < combat.teams.rows(); ++team) count_a_turn(combat, team);
  return next_in_round(combat);
}

void finish_turn(Combat& combat, Turn turn) {
  const List<Row> units = units_of(combat, turn);
  for (const Row unit : units) {
    pulse_by_turn(combat, unit);
    raise(combat, {unit, {Signal::turn_end}});
  }
  deliver_signals(combat);
  run_waves(combat);
  if (!combat.by_initiative()) {
    count_a_turn(combat, combat.team_row(turn.team));
  } else if (!units.empty()) {
    combat.initiative.turns_ended.set(units.front(), combat.turns_ended(units.front()) + 1);
  }
}

void give_the_turn(World& world, Turn turn) {
  world.clock.active_team.set(0, turn.team);
  world.clock.active_unit.set(0, turn.unit);
  world.clock.turn_began_tick.set(0, world.now());
}

void start_turn(Combat& combat, Turn turn) {
  UnitTable& units = combat.units;
  for (const Row unit : units_in_turn(combat)) units.set(unit, UnitFlag::played_out, false);
  for (Row seat = 0; seat < combat.seats.rows(); ++seat) combat.seats.ended_turn.set(seat, 0);
  give_the_turn(combat, turn);
  combat.log({.kind = EventKind::turn, .target = turn.unit, .subject = number(turn.team)});
  const List<Row> starting = units_of(combat, turn);
  for (const Row unit : starting) {
    const Fixed spent = units.value(AttributeId::max_ap)[unit] - units.base(AttributeId::ap)[unit];
    if (spent > Fixed{}) actor_for(combat, unit, Cause::none).add(units.id[unit], AttributeId::ap, spent);
  }
  run_waves(combat);
  for (const Row unit : starting) raise(combat, {unit, {Signal::turn_start}});
  run_waves(combat);
}

bool is_done_for_the_turn(const World& world, Row unit) {
  const UnitTable& units = world.units;
  if (units.has(unit, UnitFlag::prop) && units.value(AttributeId::attack)[unit] == Fixed{} &&
      world.rules[units.type[unit]].abilities.empty())
    return true;
  const Row seat = seat_in_charge(world, unit);
  return seat != no_row ? world.seats.ended_turn[seat] != 0 : world.units.has(unit, UnitFlag::played_out);
}

}  // namespace

List<Row> units_in_turn(const World& world) { return units_of(world, present_turn(world)); }

std::int32_t turns_played(const World& world, Row team) {
  const std::int32_t ended = world.teams.turns_ended[team];
  if (!world.rules.settings.turn_ends_with_enemy || world.by_initiative()) return ended;
  // Here the count rises as each turn begins, but for the battle's first.
  const Team id = world.teams.id[team];
  return ended + (id == world.opening_team() ? 1 : 0) - (id == world.clock.active_team[0] ? 1 : 0);
}

void begin_first_turn(Combat& combat) {
  give_the_turn(combat, combat.by_initiative() ? next_in_round(combat) : Turn{combat.opening_team()});
}

bool is_turn_over(const World& world, const CommandResults& commands) {
  if (!world.rules.catalog.turns) return false;
  const std::int32_t allowed = world.rules.settings.turn_ticks;
  if (commands.turn_ends || (allowed > 0 && world.now() - world.clock.turn_began_tick[0] >= allowed) ||
      world.has_conceded(world.clock.active_team[0]))
    return true;
  for (Row unit = 0; unit < world.units.rows(); ++unit) {
    if (has_the_turn(world, unit) && !is_done_for_the_turn(world, unit)) return false;
  }
  return true;
}

void pass_the_turn(Combat& combat) {
  const Turn next = combat.by_initiative() ? next_unit_to_play(combat) : next_team_to_play(combat);
  finish_turn(combat, combat.rules.settings.turn_ends_with_enemy ? next : present_turn(combat));
  start_turn(combat, next);
}

}  // namespace phalanx::sim
