#pragma once

#include "phalanx/sim/battle.hpp"

namespace phalanx::sim::testing {

/// The next command of a player who has each unit in turn walk to the nearest enemy by the cheapest way, stop
/// as soon as that is in range, and strike for as long as it can pay. It is the yardstick for the computer.
/// The battle must be turn-based, on an open field or on squares with four steps, and it must be this seat's
/// turn.
Command plain_command(const Battle& battle, SeatId seat);

}  // namespace phalanx::sim::testing
