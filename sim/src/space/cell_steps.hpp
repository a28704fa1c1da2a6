#pragma once

#include <span>

#include "space/space.hpp"

// Walking in real time where units stand on cells. `walks` says by row of `units` whether each is walking.

namespace phalanx::sim {

/// Lets each walker gather its stride, and lists in `cell_moves` those that are ready to step or to change
/// places with a friend.
void step_on_cells(World& world, Space& space, std::span<const std::uint8_t> walks);

/// Whether a body stands on every further cell of a unit's way, and the first and last of them have stopped.
bool are_cells_taken(const World& world, const Occupancy& occupancy, Row unit, std::span<const Point> way);

/// The neighbouring cell that is furthest from a threat and no further than `keep`, if any is a gain.
std::optional<Point> retreat_cell(const World& world, Row unit, Point threat, Fixed keep);

}  // namespace phalanx::sim
