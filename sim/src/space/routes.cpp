#include "space/routes.hpp"

#include <numeric>

#include "numbers/runs.hpp"
#include "tables/keyed_rows.hpp"

namespace phalanx::sim {

std::pair<Row, Row> waypoints_of(const World& world, Team team, std::int32_t route) {
  return world.map_tables->waypoints.table().find_rows(std::array{number(team), route});
}

bool set_on_way(World& world, Row unit, std::span<const Point> way, Point goal) {
  const Team team = world.route_team(unit);
  WaypointTable& waypoints = world.map_tables->waypoints;
  const auto [first, end] = waypoints.table().find_rows(std::array{number(team)});
  const std::int32_t route = first == end ? 1 : waypoints.route[end - 1] + 1;
  if (route > limits::max_route_number) return false;
  List<Row> rows(std::min<std::size_t>(way.size(), limits::max_waypoints), 0, world.pool);
  std::iota(rows.begin(), rows.end(), end);
  waypoints.table().insert(rows);
  for (const Row row : rows) {
    waypoints.team.set(row, team);
    waypoints.route.set(row, route);
    waypoints.leg.set(row, static_cast<std::int32_t>(row - end));
    waypoints.x.set(row, way[row - end].x);
    waypoints.y.set(row, way[row - end].y);
  }
  // In a turn the move is over, and its route only says how it went.
  take_route(world, unit, rows[world.rules.catalog.turns || rows.size() == 1 ? 0 : 1], goal);
  return true;
}

void share_route(World& world, Row unit) {
  const WalkerTable& walkers = world.map_tables->walkers;
  const std::int32_t route = walkers.route[unit];
  SharedRouteTable& shared = world.map_tables->shared_routes;
  const Team team = world.route_team(unit);
  const Row row = shared.table().find_rows(std::array{number(team), route}).first;
  shared.table().insert(std::array{row});
  shared.team.set(row, team);
  shared.route.set(row, route);
  shared.type.set(row, world.units.type[unit]);
  shared.radius.set(row, world.units.value(AttributeId::radius)[unit]);
  shared.goal_x.set(row, walkers.goal_x[unit]);
  shared.goal_y.set(row, walkers.goal_y[unit]);
}

void take_route(World& world, Row unit, Row waypoint, Point goal) {
  WalkerTable& walkers = world.map_tables->walkers;
  make_for(world, unit, waypoint, world.map_tables->waypoints.position(waypoint));
  walkers.goal_x.set(unit, goal.x);
  walkers.goal_y.set(unit, goal.y);
  walkers.flags.set(unit, 0);
}

Row next_waypoint(const World& world, Row unit) {
  const WalkerTable& walkers = world.map_tables->walkers;
  const auto [first, end] = waypoints_of(world, world.route_team(unit), walkers.route[unit]);
  const Row present = first + static_cast<Row>(walkers.leg[unit]);
  if (world.map_tables->waypoints.position(present) != Point{walkers.x[unit], walkers.y[unit]})
    return present;
  return present + 1 < end ? present + 1 : no_row;
}

void make_for(World& world, Row unit, Row waypoint, Point aim) {
  WalkerTable& walkers = world.map_tables->walkers;
  walkers.route.set(unit, world.map_tables->waypoints.route[waypoint]);
  walkers.leg.set(unit, world.map_tables->waypoints.leg[waypoint]);
  walkers.x.set(unit, aim.x);
  walkers.y.set(unit, aim.y);
}

void forget_route(World& world, Row unit) {
  WalkerTable& walkers = world.map_tables->walkers;
  if (walkers.route[unit] == 0) return;
  walkers.route.set(unit, 0);
  walkers.leg.set(unit, 0);
  for (Column<Fixed>* column : {&walkers.x, &walkers.y, &walkers.goal_x, &walkers.goal_y})
    column->set(unit, {});
  walkers.set(unit, WalkerFlag::bypassing, false);
}

void outdate_routes(World& world, Team team) {
  WalkerTable& walkers = world.map_tables->walkers;
  Table& shared = world.map_tables->shared_routes.table();
  if (team == Team::none) shared.resize(0);
  erase_keys(world.pool, shared, std::array{team});
  for (Row unit = 0; unit < walkers.rows() && !world.rules.catalog.turns; ++unit) {
    if (team != Team::none && world.route_team(unit) != team) continue;
    if (walkers.route[unit] != 0) walkers.set(unit, WalkerFlag::needs_route, true);
    if (walkers.route[unit] != 0 || world.units.order[unit] != Order::move)
      walkers.set(unit, WalkerFlag::waiting, false);
  }
}

void erase_unused_routes(World& world) {
  const WalkerTable& walkers = world.map_tables->walkers;
  if (world.map_tables->waypoints.rows() == 0) return;
  List<std::pair<Team, std::int32_t>> used(world.pool);
  for (Row unit = 0; unit < walkers.rows(); ++unit) {
    const std::pair route(world.route_team(unit), walkers.route[unit]);
    if (route.second != 0 && (used.empty() || used.back() != route)) used.push_back(route);
  }
  sort_and_drop_repeats(used);
  const auto erase_from = [&](auto& table) {
    List<Row> unused(world.pool);
    for (Row row = 0; row < table.rows(); ++row) {
      if (!std::ranges::binary_search(used, std::pair(table.team[row], table.route[row])))
        unused.push_back(row);
    }
    if (!unused.empty()) table.table().erase(unused);
  };
  erase_from(world.map_tables->waypoints);
  erase_from(world.map_tables->shared_routes);
}

}  // namespace phalanx::sim
