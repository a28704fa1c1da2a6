#pragma once

#include <span>

#include "world/world.hpp"

// Routes as the tables hold them.

namespace phalanx::sim {

/// The rows of `waypoints` from a route's start to just past its end.
std::pair<Row, Row> waypoints_of(const World& world, Team team, std::int32_t route);

/// Stores a way, or as much of it as a route holds, and gives its number. It is 0 if there is none to give.
std::int32_t add_route(World& world, Team team, std::span<const Point> way);

/// Lets a unit's friends join a route that was found for its body and this goal.
void share_route(World& world, Row unit, std::int32_t route, Point goal);

/// Sets a unit on a route, from the waypoint in a row of `waypoints`.
void take_route(World& world, Row unit, Row waypoint, Point goal);

/// The row of `waypoints` that comes after the point that a unit aims at, or `no_row` at its route's end.
Row next_waypoint(const World& world, Row unit);

/// Makes a unit go for a waypoint of its route, by way of `aim`.
void make_for(World& world, Row unit, Row waypoint, Point aim);

void forget_route(World& world, Row unit);

/// After a change of terrain nobody joins an older route, and all that are on one ask for another.
void outdate_routes(World& world);

void erase_unused_routes(World& world);

}  // namespace phalanx::sim
