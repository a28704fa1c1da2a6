#pragma once

#include <optional>

#include "space/space.hpp"

namespace phalanx::sim {

/// Where a unit should look for the enemy under fog: where one was last seen, or else where its team has not
/// been. It gives nothing without fog.
std::optional<Point> place_to_scout(const World& world, Space& space, Row unit);

}  // namespace phalanx::sim
