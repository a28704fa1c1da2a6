#pragma once

#include <span>

#include "space/space.hpp"

// Walking in real time where units stand on cells. `walks` says by row of `units` whether each is walking.

namespace phalanx::sim {

/// Lets each walker gather its stride, and lists in `cell_moves` those that are ready to step or to change
/// places with a friend.
void step_on_cells(World& world, Space& space, std::span<const std::uint8_t> walks);

/// Gives a stalled unit a short route of its own past the bodies in its way, or else leaves it `waiting`.
/// Gives the work that it took.
std::int64_t find_way_round_bodies(World& world, MapSpace& map, const NavGrid& grid, const Walk& walk,
                                   std::span<const std::uint8_t> walks);

/// Whether a unit has no free cell to step to.
bool is_hemmed_in(const World& world, const Occupancy& occupancy, Row unit);

/// Whether a body stands on every further cell of a unit's way, and the first and last of them have stopped.
bool are_cells_taken(const World& world, const Occupancy& occupancy, Row unit, std::span<const Point> way);

/// The neighbouring cell that is furthest from a threat and no further than `keep`, if any is a gain.
std::optional<Point> retreat_cell(const World& world, Row unit, Point threat, Fixed keep);

/// Grants this round's `cell_moves`. Of friends that want one cell the first in place gets it, and of enemies
/// none does.
void commit_cell_moves(World& world, Space& space);

}  // namespace phalanx::sim
