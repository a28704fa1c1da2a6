#include <algorithm>

#include "world/world.hpp"

namespace phalanx::sim {
namespace {

template <class Test>
bool every_row(const TypedTable& table, Test test) {
  return std::ranges::all_of(std::views::iota(Row{0}, table.rows()), test);
}

bool has_waypoint(const World& world, Team team, std::int32_t route, std::int32_t leg) {
  const auto [first, last] =
      world.map_tables->waypoints.table().find_rows(std::array{number(team), route, leg});
  return first != last;
}

bool is_on_field(Point point) { return point == within_field(point); }

bool is_sound_walker(const World& world, Row unit) {
  const WalkerTable& walkers = world.map_tables->walkers;
  const Board& board = *world.board;
  const Team team = world.units.team[unit];
  const Point at = world.units.position(unit);
  const MapCell cell =
      board.cell_at(at, world.teams.facing[world.teams.table().find_rows(std::array{number(team)}).first]);
  const bool has_way = has_waypoint(world, world.route_team(unit), walkers.route[unit], walkers.leg[unit]) &&
                       board.is_near({walkers.x[unit], walkers.y[unit]});
  return board.contains(cell) && (!board.on_cells() || at == board.centre(cell)) &&
         (walkers.route[unit] == 0 || has_way) && is_on_field({walkers.goal_x[unit], walkers.goal_y[unit]}) &&
         walkers.stride[unit] >= Fixed{};
}

}  // namespace

std::string_view find_map_fault(const World& world) {
  const auto& [changes, walkers, waypoints, shared, debts] = *world.map_tables;
  const Board& board = *world.board;
  if (!every_row(changes, [&, &table = changes](Row row) {
        return board.contains({table.column[row], table.row[row]}) && table.terrain[row] >= 0 &&
               std::cmp_less(table.terrain[row], board.map().terrains.size());
      }))
    return "a change of terrain is wrong";
  if (!every_row(waypoints, [&, &table = waypoints](Row row) {
        const std::int32_t leg = table.leg[row];
        return table.route[row] > 0 && table.route[row] <= limits::max_route_number && leg >= 0 &&
               leg < limits::max_waypoints && board.is_near(table.position(row)) &&
               (leg == 0 || has_waypoint(world, table.team[row], table.route[row], leg - 1));
      }))
    return "a waypoint is wrong";
  if (!every_row(shared, [&, &table = shared](Row row) {
        return has_waypoint(world, table.team[row], table.route[row], 0) &&
               is_on_field({table.goal_x[row], table.goal_y[row]});
      }))
    return "a shared route is wrong";
  if (!std::ranges::equal(walkers.unit.cells(), world.units.id.cells()) ||
      !every_row(walkers, [&](Row unit) { return is_sound_walker(world, unit); }))
    return "a unit is off the map or off its route";
  if (!std::ranges::equal(debts.team.cells(), world.teams.id.cells()) ||
      !every_row(debts, [&table = debts](Row row) {
        return table.work[row] >= 0 && table.behind_ticks[row] >= 0 &&
               table.behind_ticks[row] <= limits::max_ticks;
      }))
    return "a debt of searching is wrong";
  return {};
}

}  // namespace phalanx::sim
