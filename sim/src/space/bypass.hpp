#pragma once

#include <span>

#include "space/space.hpp"

// Shared routes know only the terrain. A unit that bodies hold up gets a route of its own past them. Each
// search gives the work that it took.

namespace phalanx::sim {

/// On cells: whether it is plain that `bypass_crowd` would find nothing.
bool is_hemmed_in(const World& world, const Occupancy& occupancy, const Walk& walk);

/// On cells: looks for a few steps round whoever stands near, or else leaves the unit `waiting`. `walks` says
/// by row of `units` whether each is walking.
std::int64_t bypass_crowd(World& world, MapSpace& map, const NavGrid& grid, const Walk& walk,
                          std::span<const std::uint8_t> walks);

/// Whether what a stalled unit has run into will not make way: a body that cannot walk or, on cells, an enemy
/// that it has been told to go past.
bool has_met_an_obstacle(const World& world, const Space& space, const Walk& walk);

/// Looks for a whole way to the unit's goal that avoids all such bodies.
std::int64_t bypass_obstacles(World& world, Space& space, const NavGrid& grid, const Walk& walk);

}  // namespace phalanx::sim
