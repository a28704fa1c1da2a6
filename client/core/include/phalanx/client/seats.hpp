#pragma once

#include <cstdint>
#include <vector>

#include "phalanx/sim/document.hpp"
#include "phalanx/sim/ids.hpp"
#include "phalanx/sim/player.hpp"
#include "phalanx/sim/state.hpp"

// Any state is safe to give. One from before there were seats has a human's seat for each team, which is
// numbered as the team and owns all of its units.

namespace phalanx::client {

/// A place from which orders are given.
struct Seat {
  sim::SeatId id = sim::SeatId::none;
  sim::Team team = sim::Team::none;
  /// Who plays it just now.
  sim::Player player = sim::Player::human;
  bool has_conceded = false;
  /// It has ended the turn, and its team has not.
  bool has_ended_turn = false;
  /// A table of what the backend gave the seat, such as a name. Only `Session::seats` fills it.
  sim::Node meta;
};

/// By id.
std::vector<Seat> seats_in(const sim::State& state);

/// The seat that owns a unit just now, or that a dead one was born to. It is none for a unit that is
/// nobody's.
sim::SeatId owner_of(const sim::State& state, sim::UnitId unit);

/// A seat's living units, by id.
std::vector<sim::UnitId> units_of(const sim::State& state, sim::SeatId seat);

/// The unit whose turn it is, or none unless turns go by initiative.
sim::UnitId active_unit(const sim::State& state);

/// Whether the battle awaits this seat's orders: its team has the turn, it has not ended that, and it owns a
/// unit that may act. It is false in real time.
bool is_turn_of(const sim::State& state, sim::SeatId seat);

/// The clock on which a living unit's durations and cooldowns in turns run: its own by initiative, and
/// otherwise that of the team that it was born to.
std::int32_t turns_ended(const sim::State& state, sim::UnitId unit);

}  // namespace phalanx::client
