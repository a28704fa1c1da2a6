#pragma once

#include "space/routes.hpp"
#include "space/space.hpp"

// How a unit keeps to its route.

namespace phalanx::sim {

/// Within this many cells a unit looks for itself whether it can go straight, or cut a corner.
inline constexpr std::int32_t near_cells = 16;

inline Point aim_of(const World& world, const Walk& walk) {
  return world.map_tables->walkers.route[walk.unit] != 0 ? aim_of(world, walk.unit) : walk.goal;
}

/// On cells: whether a unit has an order to go where another has already stopped.
inline bool joins_a_crowd(const World& world, const Occupancy& occupancy, const Walk& walk) {
  const MapCell goal = world.board->cell_at(walk.goal);
  return walk.target == no_row && world.board->contains(goal) && occupancy[goal] != no_row &&
         world.units.order[occupancy[goal]] != Order::move;
}

/// On cells: the body on the cell that a unit would step to next, or `no_row`.
Row body_ahead(const World& world, const Occupancy& occupancy, const Walk& walk);

inline bool is_held_up(const World& world, Row unit) {
  return (world.units.flags[unit] & (bit(UnitFlag::stalled) | bit(UnitFlag::veering))) != 0;
}

/// Whether a route to one goal will do for a unit that has another. The further off it is, the more they may
/// differ, since it asks again as it nears.
bool serves_goal(const World& world, const Walk& walk, Point routes_goal);

/// Moves a unit's aim along its route, or finds that the route has ended or will not do any longer. Most of
/// that is done only on a tick when the unit `looks`.
void follow_route(World& world, const Occupancy& occupancy, const Walk& walk, bool looks);

/// For a unit that has come to its aim. At the end of a whole route that is still good it is as near as it
/// can get, and is left `waiting`.
void pass_waypoint(World& world, const Walk& walk);

}  // namespace phalanx::sim
