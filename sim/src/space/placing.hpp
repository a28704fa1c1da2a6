#pragma once

#include <optional>
#include <span>

#include "space/space.hpp"

// Putting a body somewhere on a map other than by walking.

namespace phalanx::sim {

/// A unit that is to appear near a point.
struct Placement {
  Team team = Team::none;
  Mover mover;
  bool has_body = true;
  /// It comes from here, so it stays on this side of any wall.
  Point origin;
  Point wanted;
  /// Nothing if there is no room.
  std::optional<Point> place;
};

/// Finds each one's place. On cells, `occupancy` must hold those that stay. Friends choose in the order
/// given, and a cell that enemies both choose goes to neither.
void find_places(const World& world, MapSpace& map, std::span<Placement> placements);

/// Where a forced move ends: at the first wall, and on cells before the first body. A leap begins at
/// `origin`, whatever lies between the unit and that.
Point end_on_map(const World& world, MapSpace& map, Row unit, Point from, Point to,
                 std::optional<Point> origin);

/// Moves each body that a wall has risen under, or that has grown too large for its place, to the nearest
/// place with room.
/// Gives those for which there is none.
List<Row> keep_bodies_apart_from_walls(World& world, Space& space);

}  // namespace phalanx::sim
