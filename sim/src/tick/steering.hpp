#pragma once

#include "world.hpp"

namespace phalanx::sim {

/// Each unit keeps or picks a target, and then walks, strikes or both. Fills in destinations, walks and
/// strikes.
void steer(World& world);

}  // namespace phalanx::sim
