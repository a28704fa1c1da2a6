#pragma once

#include <span>

#include "world/world.hpp"

// Routes as the tables hold them.

namespace phalanx::sim {

/// The rows of `waypoints` from a route's start to just past its end.
std::pair<Row, Row> waypoints_of(const World& world, Team team, std::int32_t route);

/// Stores a way that begins where a unit stands, or as much of it as a route holds, and sets the unit on it.
/// False if its team has no number left for it.
bool set_on_way(World& world, Row unit, std::span<const Point> way, Point goal);
/// What that counts for against a team's allowance. The rows that it shifts are about as many as the units.
inline std::int64_t work_of_storing(const World& world, Row unit) { return 40 + world.crowd_for(unit) / 64; }

/// Lets a unit's friends join its route.
void share_route(World& world, Row unit);

/// Sets a unit on a route, from the waypoint in a row of `waypoints`.
void take_route(World& world, Row unit, Row waypoint, Point goal);

/// The point that a unit with a route aims at.
inline Point aim_of(const World& world, Row unit) {
  return {world.map_tables->walkers.x[unit], world.map_tables->walkers.y[unit]};
}

/// The row of `waypoints` that comes after the point that a unit aims at, or `no_row` at its route's end.
Row next_waypoint(const World& world, Row unit);

/// Makes a unit go for a waypoint of its route, by way of `aim`.
void make_for(World& world, Row unit, Row waypoint, Point aim);

void forget_route(World& world, Row unit);

/// After a change of terrain nobody joins an older route, and all that are on one, or wait, ask for another.
/// With a team, that holds only for its units.
void outdate_routes(World& world, Team team = Team::none);

void erase_unused_routes(World& world);

}  // namespace phalanx::sim
