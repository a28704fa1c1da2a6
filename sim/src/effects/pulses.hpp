#pragma once

#include "effects/combat.hpp"

namespace phalanx::sim {

/// Runs the components whose beat falls on this tick.
void pulse_by_tick(Combat& combat);

/// Runs the components of one unit whose beat falls on the turn that is ending.
void pulse_by_turn(Combat& combat, Row unit);

/// Sets an instance's `next_pulse_tick` to the first pulse after this tick.
void schedule_next_pulse(World& world, Row row);

}  // namespace phalanx::sim
