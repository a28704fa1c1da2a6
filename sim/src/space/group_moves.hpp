#pragma once

#include <span>

#include "world/world.hpp"

namespace phalanx::sim {

/// Where each unit of a group goes that is sent to a point. A formation keeps its shape, and a scattered
/// group closes up in the order in which it stands. The units must be some, and their rows must ascend.
List<Point> places_around(const World& world, std::span<const Row> group, Point goal);

}  // namespace phalanx::sim
