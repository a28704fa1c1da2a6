#pragma once

#include "map/board.hpp"

// Round bodies that move freely, against the cells that stop them.

namespace phalanx::sim {

/// Whether a body can go along a line and overlap no wall. It may touch one.
bool can_sweep(const Board& board, const Mover& mover, Point from, Point to);

inline bool fits(const Board& board, const Mover& mover, Point at) { return can_sweep(board, mover, at, at); }

/// Where a body ends that goes along a line until it meets a wall.
Point stop_at_wall(const Board& board, const Mover& mover, Point from, Point to);

/// Where a body ends that makes for a point, and slides along the walls that it meets.
Point slide(const Board& board, const Mover& mover, Point from, Point to);

}  // namespace phalanx::sim
