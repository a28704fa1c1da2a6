#pragma once

#include <optional>
#include <vector>

#include "map/board.hpp"

// Going straight for a point, with either kind of movement.

namespace phalanx::sim {

struct Travel {
  Point end;
  /// In thousandths: how far it is, and the same with each part times its terrain's cost.
  std::int64_t length = 0;
  std::int64_t cost = 0;
};

/// The way from a point to within `stop` of another, or nothing if a wall is in it.
std::optional<Travel> travel(const Board& board, const Mover& mover, Point from, Point to, Fixed stop = {});

/// Whether no other way could be quicker.
inline bool is_quickest(const Board& board, const Mover& mover, const Travel& way) {
  return way.cost <= way.length * board.least_cost(mover).raw / Fixed::scale;
}

/// Whether going straight is possible, and no slower than going by way of `corner`.
bool can_cut_corner(const Board& board, const Mover& mover, Point from, Point corner, Point to);

/// Drops the corners of a path that can be cut. Gives the length of all the lines that it tried.
std::int64_t pull_taut(const Board& board, const Mover& mover, std::vector<Point>& path);

/// What a line costs if no wall is in it.
std::int64_t cost_of_line(const Board& board, const Mover& mover, Point from, Point to);

}  // namespace phalanx::sim
