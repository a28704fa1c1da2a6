#pragma once

#include "world/world.hpp"

namespace phalanx::sim {

/// The tags that a unit's immunities suppress.
Tags suppressed_tags(const World& world, Row unit);

/// Suppresses what a unit is immune to and all but the strongest of each group, and lets the rest act.
void update_suppression(World& world, Row unit);

}  // namespace phalanx::sim
