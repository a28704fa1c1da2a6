#pragma once

#include <optional>
#include <span>

#include "space/space.hpp"

// A few places that a unit could move to, for the computer to choose among. Costs are those of a move in a
// turn.

namespace phalanx::sim {

struct Stand {
  Point at;
  std::int64_t cost = 0;
  /// About what it would still cost to get to the goal.
  std::int64_t way_left = 0;
};

/// A unit that the mover may want to come within a distance of.
struct Approach {
  Point to;
  Fixed reach;
};

struct StandQuery {
  Row unit = no_row;
  /// The costs at which a move that is free to end anywhere would best do so, descending. The first is the
  /// most that it may cost.
  std::span<const std::int64_t> stops;
  std::span<const Approach> approaches;
  std::optional<Point> goal;
  /// On cells, the unit can never pay for a step that costs more.
  std::int64_t dearest_step = wide_max;
};

/// The first is where the unit stands. Its work is bounded, and is counted.
List<Stand> list_stands(const World& world, Space& space, const StandQuery& query);

/// Whether a unit could walk to where another stands, or right up to it, if no body were in the way.
bool is_connected(const World& world, Space& space, Row unit, Row other);

}  // namespace phalanx::sim
