#pragma once

#include "phases/intents.hpp"

// Who may command whom.

namespace phalanx::sim {

/// The row of a unit's seat, or `no_row` if it is nobody's or its seat has given up.
inline Row seat_in_charge(const World& world, Row unit) {
  const Row seat = world.seat_row(world.units.seat[unit]);
  return seat != no_row && world.seats.conceded[seat] == 0 ? seat : no_row;
}

inline bool is_computers(const World& world, Row seat) {
  return world.seats.player[seat] != Player::human && world.seats.conceded[seat] == 0;
}

/// In turns no unit acts by itself, so there the computer also plays those that no seat does.
inline bool is_played_by_computer(const World& world, Row unit) {
  const Row seat = seat_in_charge(world, unit);
  return seat != no_row ? is_computers(world, seat) : world.rules.catalog.turns;
}

/// The row of a unit that a command names. To a seat, one that its team does not see is as good as none.
inline Row row_for_sender(const World& world, const Command& command, UnitId id) {
  const Row unit = world.row_of(id);
  if (unit == no_row || !world.has_fog() || command.from_seat() == SeatId::none) return unit;
  const Row seat = world.seat_row(command.from_seat());
  return seat != no_row && world.is_seen_by(world.seats.team[seat], unit) ? unit : no_row;
}

/// Whether this sender may give this command now. For a group that is so if it may for each living member.
Verdict check_authority(const World& world, const Command& command);

/// Whether the computer may give this unit such a command. Only seats are held to the list.
bool computer_may_give(const World& world, Row unit, CommandKind kind);

/// Runs `concede`, `stand_in` or `hand_back`.
void change_seat(World& world, const Command& command);

/// A seat ends its own part of the turn, and a scenario the whole turn.
void end_turn(World& world, CommandResults& results, const Command& command);

}  // namespace phalanx::sim
