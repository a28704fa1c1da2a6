#include "phases/computer/computer.hpp"

#include "numbers/runs.hpp"
#include "phases/computer/players.hpp"
#include "phases/own_orders.hpp"
#include "phases/seats.hpp"
#include "phases/turns.hpp"

namespace phalanx::sim {
namespace {

/// A turn is planned to take about this many steps at most, so a large army has several units act in each.
constexpr std::int32_t steps_a_turn = 48;
constexpr std::int32_t commands_a_unit = 4;

/// It hurries if it would otherwise run out of time.
std::int32_t ticks_a_step(const Rules& rules) {
  const std::int32_t allowed = rules.settings.turn_ticks;
  return std::max(
      allowed > 0 ? std::min(rules.computer.pace_ticks, allowed / steps_a_turn) : rules.computer.pace_ticks,
      1);
}

void end_finished_turns(World& world, std::span<const Row> playing) {
  List<Row> busy(world.pool);
  List<Row> seats(world.pool);
  for (const Row unit : playing)
    (world.units.has(unit, UnitFlag::played_out) ? seats : busy).push_back(seat_in_charge(world, unit));
  sort_and_drop_repeats(busy);
  sort_and_drop_repeats(seats);
  for (const Row seat : seats) {
    if (seat == no_row || std::ranges::binary_search(busy, seat)) continue;
    world.seats.ended_turn.set(seat, 1);
    log_order(world, {.kind = CommandKind::end_turn, .subject = number(world.seats.id[seat])});
  }
}

void play_a_step_of_the_turn(Combat& combat, UnitCommands& commands) {
  const std::int32_t ticks = combat.now() - combat.clock.turn_began_tick[0];
  if (ticks % ticks_a_step(combat.rules) != 0 || combat.has_conceded(combat.clock.active_team[0])) return;
  List<Row> playing = units_in_turn(combat);
  std::erase_if(playing, [&](Row unit) {
    const Row seat = seat_in_charge(combat, unit);
    return !is_played_by_computer(combat, unit) || (seat != no_row && combat.seats.ended_turn[seat] != 0);
  });
  // Rules may let a unit do something for nothing, again and again.
  const bool has_had_enough = ticks / ticks_a_step(combat.rules) >
                              std::int64_t{2} * steps_a_turn + commands_a_unit * std::ssize(playing);
  std::int64_t commands_left = 1 + commands_a_unit * (std::ssize(playing) - 1) / steps_a_turn;
  const std::int64_t least_work_left = combat.work_left - limits::thinking_work;
  for (const Row unit : playing) {
    if (commands_left == 0 || combat.work_left <= least_work_left) break;
    if (combat.units.has(unit, UnitFlag::played_out)) continue;
    if (!has_had_enough && play_in_turn(combat, unit, commands)) {
      --commands_left;
    } else {
      combat.units.set(unit, UnitFlag::played_out, true);
    }
  }
  end_finished_turns(combat, playing);
}

void look_in_real_time(Combat& combat, UnitCommands& commands) {
  constexpr std::int64_t units_a_tick = 32;
  bool has_a_seat = false;
  for (Row seat = 0; seat < combat.seats.rows(); ++seat)
    has_a_seat = has_a_seat || is_computers(combat, seat);
  if (!has_a_seat) return;
  // A unit that its conduct has just given a command waits for its next look.
  List<UnitId> commanded(combat.pool);
  for (const UnitCommand& each : commands) commanded.push_back(each.command.unit);
  sort_and_drop_repeats(commanded);
  List<std::int64_t> spent(combat.teams.rows(), 0, combat.pool);
  for (Row unit = 0; unit < combat.units.rows() && !combat.is_overloaded(); ++unit) {
    const Row team = combat.team_row(combat.units.team[unit]);
    if (!combat.is_due(unit,
                       std::max<std::int64_t>(combat.ticks_a_look(), combat.living[team] / units_a_tick)) ||
        spent[team] >= limits::thinking_work || !is_played_by_computer(combat, unit) ||
        std::ranges::binary_search(commanded, combat.units.id[unit]))
      continue;
    const std::int64_t before = combat.work_left;
    play_in_real_time(combat, unit, commands);
    spent[team] += before - combat.work_left;
  }
}

}  // namespace

void let_the_computer_play(Combat& combat, UnitCommands& commands) {
  combat.rules.catalog.turns ? play_a_step_of_the_turn(combat, commands)
                             : look_in_real_time(combat, commands);
}

void note_refusal(World& world, Row unit, Verdict verdict) {
  // A friend that moved on the same tick took the cell, and the unit will see that next time.
  if (world.rules.catalog.turns && verdict != Verdict::cell_taken)
    world.units.set(unit, UnitFlag::played_out, true);
}

}  // namespace phalanx::sim
