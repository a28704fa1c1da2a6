#pragma once

#include "world.hpp"

// Forced movement.
namespace phalanx::sim {

/// Works a move action out from where the two units stand, and keeps it for commit.
void shove(World& world, const Action& action);

/// Sums each unit's shoves into its destination, in place of its own walk.
void land_shoves(World& world);

}  // namespace phalanx::sim
