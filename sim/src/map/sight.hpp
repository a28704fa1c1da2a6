#pragma once

#include <span>

#include "map/board.hpp"

namespace phalanx::sim {

/// Whether a line passes neither through a cell of these terrains, nor between two that meet. It is the same
/// both ways. The cells that hold one of the `spared` points do not count.
bool is_line_clear(const Board& board, Point from, Point to, TerrainSet obstacles,
                   std::span<const Point> spared = {});

/// Whether a projectile gets through one step toward its goal. Rounding takes it a little off the line on
/// which it was aimed, so a corner that this line only touched must not stop it.
bool is_flight_clear(const Board& board, Point from, Point to, Point goal, std::span<const Point> spared);

}  // namespace phalanx::sim
