#pragma once

#include <span>

#include "world.hpp"

namespace phalanx::sim {

/// What units and their effects do of their own accord, judged by the state as the tick began.
void decide(World& world);

/// What is left of that in a later round of a tick, in which no time passes: the fields on the commanded
/// units, and the attacks and projectiles of a turn.
void follow_commands(World& world);

/// Whether the active team has ended its turn, or run out of time or of units.
bool is_turn_over(const World& world);

/// Runs waves until nothing is left, and then ends the turn if that is due.
void resolve(World& world);

/// Raises `expire`, `death` and `kill`, and runs the waves that follow.
void settle(World& world);

/// The only place where held effects, positions and the set of units change.
void commit(World& world);

}  // namespace phalanx::sim
