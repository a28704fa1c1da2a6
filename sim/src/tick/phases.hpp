#pragma once

#include <span>

#include "world.hpp"

namespace phalanx::sim {

/// Runs or refuses each command, and reports its verdict.
void take_commands(World& world, std::span<const Command> commands);

/// What units and their effects do of their own accord, judged by the state as the tick began.
void decide(World& world);

/// Runs waves until nothing is left, and then ends the turn if that is due.
void resolve(World& world);

/// Raises `expire`, `death` and `kill`, and runs the waves that follow.
void settle(World& world);

/// The only place where held effects, positions and the set of units change.
void commit(World& world);

}  // namespace phalanx::sim
