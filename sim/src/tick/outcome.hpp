#pragma once

#include "world.hpp"

namespace phalanx::sim {

/// Whether the battle would end now even if there were time left.
bool is_decided(World& world);
/// Ends the battle if it is decided, out of time or overloaded.
void judge_outcome(World& world);

}  // namespace phalanx::sim
