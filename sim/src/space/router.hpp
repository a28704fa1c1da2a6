#pragma once

#include <span>

#include "space/space.hpp"

// Giving routes to the units that ask, within each team's allowance for a tick.

namespace phalanx::sim {

struct RouteRequest {
  /// Those that stand for want of a route come first.
  enum class Need : std::uint8_t { first_route, better_route, way_round_obstacles, way_round_crowd };

  const Walk* walk = nullptr;
  Need need = Need::first_route;
};

/// `walks` says by row of `units` whether each is walking. A unit that can get no nearer is left `waiting`,
/// with no route.
void plan_routes(World& world, Space& space, std::span<RouteRequest> requests,
                 std::span<const std::uint8_t> walks);

}  // namespace phalanx::sim
