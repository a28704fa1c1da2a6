#pragma once

#include <span>

#include "space/space.hpp"

// Giving routes to the units that ask, within each team's allowance for a tick.

namespace phalanx::sim {

struct RouteRequest {
  /// Those that stand for want of a route come first.
  enum class Need : std::uint8_t { first_route, better_route, way_round_bodies };

  const Walk* walk = nullptr;
  Need need = Need::first_route;
};

/// Whether a route to one goal will do for a unit that has another. The further off it is, the more they may
/// differ, since it asks again as it nears.
bool serves_goal(const World& world, const Walk& walk, Point routes_goal);

/// `walks` says by row of `units` whether each is walking. A unit that can get no nearer is left `waiting`,
/// with no route.
void plan_routes(World& world, Space& space, std::span<RouteRequest> requests,
                 std::span<const std::uint8_t> walks);

}  // namespace phalanx::sim
