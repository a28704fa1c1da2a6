#pragma once

#include "map/path_search.hpp"

// From points to a graph's nodes, and back.

namespace phalanx::sim {

/// Where a body ends that is sent somewhere: there, or else at the nearest place that it can reach.
struct Destination {
  /// The nodes by which it enters and leaves the graph.
  MapCell start;
  MapCell node;
  Point end;
};

/// Nothing if the body stands where the graph does not reach.
std::optional<Destination> find_destination(const NavGrid& grid, const Mover& mover, Point from, Point goal);

/// The nearest place to a point at which a body fits, on whichever side of a wall.
std::optional<Point> nearest_place(const NavGrid& grid, const Mover& mover, Point to);

/// Makes `way` the points from `from` through a path's corners to `end`.
void list_points(const NavGrid& grid, const Mover& mover, Point from, std::span<const MapCell> corners,
                 Point end, std::vector<Point>& way);

}  // namespace phalanx::sim
