#pragma once

#include "world.hpp"

namespace phalanx::sim {

/// Counts the living, and ends the battle if it is decided, out of time or overloaded.
void judge_outcome(World& world);

}  // namespace phalanx::sim
