#pragma once

#include "world.hpp"

namespace phalanx::sim {

/// Takes a hit through its target's `evade` and `pre_damage` components and its type's formula.
void measure_hit(World& world, Action& hit);

/// Lands the wave's measured damage, its healing and its adds on each unit's bases, and raises what
/// they cause.
void land_impacts(World& world);

/// At commit: gives what did not fit under a maximum to the units whose maximum has risen since.
void land_overflows(World& world);

/// Passes a heal through its target's `pre_heal` components.
void measure_heal(World& world, Action& heal);

}  // namespace phalanx::sim
