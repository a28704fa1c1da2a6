#pragma once

#include "world.hpp"

namespace phalanx::sim {

/// Applies the effects of auras and zones to the units that they have come to reach, and lets go of the
/// instances that none reaches any longer.
void update_fields(World& world);

}  // namespace phalanx::sim
