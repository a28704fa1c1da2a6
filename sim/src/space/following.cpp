#include "space/following.hpp"

#include "map/collision.hpp"
#include "map/outline.hpp"
#include "map/sight.hpp"
#include "map/travel.hpp"

namespace phalanx::sim {
namespace {

/// Within this distance of a point that it sees, a unit gets there by sliding round what is in its way.
bool is_beside(const Board& board, const Mover& mover, Point from, Point to) {
  const std::int64_t near = 3 * mover.radius + board.cell_size.raw / 2;
  return distance_squared(from, to) <= near * near && is_line_clear(board, from, to, mover.walls);
}

/// The crowd, or a blow, may have put a wall between a unit and its aim. False if going back onto its leg
/// does not mend that.
bool find_way_back(World& world, Row unit) {
  const Mover mover = mover_of(world, unit);
  const Point from = world.units.position(unit);
  const auto can_get_to = [&](Point to) {
    return is_beside(*world.board, mover, from, to) || can_sweep(*world.board, mover, from, to);
  };
  if (can_get_to(aim_of(world, unit))) return true;
  const WalkerTable& walkers = world.map_tables->walkers;
  const WaypointTable& waypoints = world.map_tables->waypoints;
  if (walkers.leg[unit] == 0) return false;
  const Row present = waypoints_of(world, world.route_team(unit), walkers.route[unit]).first +
                      static_cast<Row>(walkers.leg[unit]);
  const Point back = nearest_on_line(waypoints.position(present - 1), waypoints.position(present), from);
  if (!can_get_to(back)) return false;
  make_for(world, unit, present, back);
  return true;
}

/// Aims as far along the next leg as the unit can go straight, so that a crowd does not gather on one point.
void cut_corner(World& world, Row unit) {
  const Board& board = *world.board;
  const Row row = next_waypoint(world, unit);
  if (row == no_row) return;
  const Mover mover = mover_of(world, unit);
  const Point from = world.units.position(unit);
  const Point corner = aim_of(world, unit);
  const Point next = world.map_tables->waypoints.position(row);
  if (can_cut_corner(board, mover, from, corner, next)) {
    make_for(world, unit, row, next);
    return;
  }
  if (board.on_cells()) return;
  const std::int64_t length = distance_between(corner, next);
  // A unit that the crowd has carried past the corner begins from where it is abreast of.
  const std::int64_t abreast = distance_between(corner, nearest_on_line(corner, next, from));
  std::int64_t ahead = 0;
  for (std::int64_t further = board.cell_size.raw; abreast + further < length; further *= 4) {
    if (!can_cut_corner(board, mover, from, corner, part_way(corner, next, abreast + further, length))) break;
    ahead = abreast + further;
  }
  // Those that jostle at the mouth of a gap would each keep the others off the point before it.
  if (ahead == 0 && is_held_up(world, unit) &&
      is_beside(board, mover, from, part_way(corner, next, mover.radius, length)))
    ahead = mover.radius;
  if (ahead > 0) make_for(world, unit, row, part_way(corner, next, ahead, length));
}

/// A bypass has no corners to cut, since it is bodies that they go round.
void follow_bypass(World& world, const Occupancy& occupancy, const Walk& walk, bool looks) {
  const Row unit = walk.unit;
  WalkerTable& walkers = world.map_tables->walkers;
  if (!world.units.has(unit, UnitFlag::stalled) || !(looks || world.on_cells())) return;
  if (world.on_cells() && !looks && joins_a_crowd(world, occupancy, walk)) {
    // Those that also have a place to find there may be gone in a moment.
    const Row ahead = body_ahead(world, occupancy, walk);
    if (ahead == no_row ||
        (world.units.order[ahead] == Order::move && world.units.team[ahead] == world.units.team[unit]))
      return;
  }
  if (!world.on_cells() && next_waypoint(world, unit) != no_row &&
      is_beside(*world.board, mover_of(world, unit), world.units.position(unit), aim_of(world, unit))) {
    pass_waypoint(world, walk);
  } else if (world.on_cells() || !find_way_back(world, unit)) {
    forget_route(world, unit);
    if (walkers.has(unit, WalkerFlag::needs_route)) walkers.set(unit, WalkerFlag::waiting, false);
  }
}

Point routes_goal(const WalkerTable& walkers, Row unit) {
  return {walkers.goal_x[unit], walkers.goal_y[unit]};
}

}  // namespace

bool serves_goal(const World& world, const Walk& walk, Point routes_goal) {
  const std::int64_t apart = distance_squared(walk.goal, routes_goal);
  return apart <= distance_squared(world.units.position(walk.unit), walk.goal) / 64 ||
         (walk.target != no_row && apart < squared(world.board->cell_size));
}

Row body_ahead(const World& world, const Occupancy& occupancy, const Walk& walk) {
  const Board& board = *world.board;
  const std::optional<MapCell> next =
      next_cell(board, mover_of(world, walk.unit), board.cell_at(world.units.position(walk.unit)),
                board.cell_at(aim_of(world, walk)));
  return next ? occupancy[*next] : no_row;
}

void follow_route(World& world, const Occupancy& occupancy, const Walk& walk, bool looks) {
  const Row unit = walk.unit;
  WalkerTable& walkers = world.map_tables->walkers;
  if (!serves_goal(world, walk, routes_goal(walkers, unit))) walkers.set(unit, WalkerFlag::needs_route, true);
  const std::int64_t left = distance_squared(world.units.position(unit), aim_of(world, unit));
  const bool is_stalled = looks && world.units.has(unit, UnitFlag::stalled);
  if (left == 0) {
    pass_waypoint(world, walk);
  } else if (walkers.has(unit, WalkerFlag::bypassing)) {
    follow_bypass(world, occupancy, walk, looks);
  } else if (world.on_cells()) {
    if (is_stalled) cut_corner(world, unit);
  } else {
    const bool is_near = left <= squared(world.board->cell_size * near_cells);
    if (left <= squared(walk.step) ||
        (looks && (is_near || world.is_due(unit, std::int64_t{8} * world.ticks_a_look()))))
      cut_corner(world, unit);
    if (is_stalled && !find_way_back(world, unit)) walkers.set(unit, WalkerFlag::needs_route, true);
  }
}

void pass_waypoint(World& world, const Walk& walk) {
  const Row unit = walk.unit;
  if (const Row next = next_waypoint(world, unit); next != no_row) {
    make_for(world, unit, next, world.map_tables->waypoints.position(next));
    return;
  }
  WalkerTable& walkers = world.map_tables->walkers;
  const Fixed leeway = walk.target != no_row ? world.board->cell_size : Fixed{1};
  const bool is_nearest = walkers.leg[unit] + 1 < limits::max_waypoints &&
                          !walkers.has(unit, WalkerFlag::bypassing) &&
                          !walkers.has(unit, WalkerFlag::needs_route) &&
                          distance_squared(walk.goal, routes_goal(walkers, unit)) < squared(leeway);
  forget_route(world, unit);
  walkers.flags.set(unit, bit(WalkerFlag::needs_route) | (is_nearest ? bit(WalkerFlag::waiting) : 0));
}

}  // namespace phalanx::sim
