#include "phases/seats.hpp"

#include "numbers/arithmetic.hpp"
#include "phases/turns.hpp"

namespace phalanx::sim {
namespace {

bool is_listed(std::int32_t id, const NameList& names) { return id >= 0 && std::cmp_less(id, names.size()); }

bool has_known_subject(const World& world, const Command& command) {
  const Catalog& catalog = world.rules.catalog;
  switch (command.kind) {
    case CommandKind::move:
    case CommandKind::attack_move:
    case CommandKind::attack:
    case CommandKind::stop:
    case CommandKind::salt:
    case CommandKind::end_turn: return true;
    case CommandKind::stand_in:
    case CommandKind::hand_back:
    case CommandKind::concede: return world.seat_row(SeatId{command.subject}) != no_row;
    case CommandKind::cast_at:
    case CommandKind::cast: return is_listed(command.subject, catalog.abilities);
    case CommandKind::consume:
    case CommandKind::equip:
    case CommandKind::unequip:
    case CommandKind::drop: return is_listed(command.subject, catalog.items);
    case CommandKind::apply: return is_listed(command.subject, catalog.effects);
    case CommandKind::custom: return is_listed(command.subject, catalog.commands);
  }
  return false;
}

bool is_well_formed(const World& world, const Command& command) {
  return command.point == within_field(command.point) &&
         command.arguments.size() <= limits::max_command_arguments &&
         (command.units.empty() || command.unit == UnitId::none) &&
         (!command.queue || can_be_queued(command.kind)) && has_known_subject(world, command);
}

/// For an `end_turn` that names no unit.
bool seat_has_the_turn(const World& world, Row seat) {
  if (seat == no_row || world.seats.team[seat] != world.clock.active_team[0]) return false;
  const Row active = world.row_of(world.clock.active_unit[0]);
  return !world.by_initiative() || (active != no_row && world.units.seat[active] == world.seats.id[seat]);
}

Verdict check_units(const World& world, const Command& command) {
  const SeatId sender = command.from_seat();
  bool any_lives = false;
  bool any_has_the_turn = !world.rules.catalog.turns || command.kind == CommandKind::apply;
  for (const UnitId id : command.units.empty() ? std::span(&command.unit, 1) : std::span(command.units)) {
    const Row unit = row_for_sender(world, command, id);
    if (unit == no_row) continue;
    if (sender != SeatId::none && world.units.seat[unit] != sender) return Verdict::not_your_unit;
    any_lives = true;
    any_has_the_turn = any_has_the_turn || has_the_turn(world, unit);
  }
  if (!any_lives) return Verdict::no_such_unit;
  return any_has_the_turn ? Verdict::done : Verdict::not_your_turn;
}

void concede(World& world, Row seat) {
  SeatTable& seats = world.seats;
  seats.conceded.set(seat, 1);
  for (Row other = 0; other < seats.rows(); ++other) {
    if (seats.team[other] == seats.team[seat] && seats.conceded[other] == 0) return;
  }
  world.teams.conceded.set(world.team_row(seats.team[seat]), 1);
}

}  // namespace

Verdict check_authority(const World& world, const Command& command) {
  const bool from_player = command.from_seat() != SeatId::none;
  const Row seat = world.seat_row(command.from_seat());
  if (from_player && !is_for_players(command.kind)) return Verdict::not_for_players;
  if (!is_well_formed(world, command)) return Verdict::malformed;
  if (is_for_the_battle(command.kind)) return Verdict::done;
  if (seat != no_row && world.seats.conceded[seat] != 0) return Verdict::battle_over;

  const bool names_units =
      command.kind != CommandKind::end_turn || command.unit != UnitId::none || !command.units.empty();
  if (const Verdict verdict = names_units ? check_units(world, command) : Verdict::done;
      verdict != Verdict::done)
    return verdict;
  if (!world.rules.catalog.turns)
    return command.kind == CommandKind::end_turn ? Verdict::not_turn_based : Verdict::done;
  if (command.kind == CommandKind::attack_move) return Verdict::not_real_time;
  return !from_player || (seat_has_the_turn(world, seat) && world.seats.ended_turn[seat] == 0)
             ? Verdict::done
             : Verdict::not_your_turn;
}

void change_seat(World& world, const Command& command) {
  const Row seat = world.seat_row(SeatId{command.subject});
  if (command.kind == CommandKind::concede) {
    concede(world, seat);
  } else if (world.seats.player[seat] != Player::computer) {
    world.seats.player.set(seat, command.kind == CommandKind::stand_in ? Player::stand_in : Player::human);
  }
}

void end_turn(World& world, CommandResults& results, const Command& command) {
  if (const Row seat = world.seat_row(command.from_seat()); seat != no_row) {
    world.seats.ended_turn.set(seat, 1);
  } else {
    results.turn_ends = true;
  }
}

bool computer_may_give(const World& world, Row unit, CommandKind kind) {
  return (static_cast<std::uint32_t>(world.clock.barred_commands[0]) & bit(kind)) == 0 ||
         seat_in_charge(world, unit) == no_row;
}

}  // namespace phalanx::sim
