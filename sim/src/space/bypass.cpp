#include "space/bypass.hpp"

#include "map/travel.hpp"
#include "map/ways.hpp"
#include "space/distance.hpp"
#include "space/following.hpp"

namespace phalanx::sim {
namespace {

std::int64_t take_bypass(World& world, MapSpace& map, const NavGrid& grid, const Walk& walk,
                         const PathSearch::Path& path, Point end) {
  list_points(grid, mover_of(world, walk.unit), world.units.position(walk.unit), path.corners, end, map.way);
  if (set_on_way(world, walk.unit, map.way, walk.goal))
    world.map_tables->walkers.set(walk.unit, WalkerFlag::bypassing, true);
  return work_of_storing(world, walk.unit);
}

bool is_obstacle_on_cell(const World& world, const Walk& walk, Row other) {
  const UnitTable& units = world.units;
  return other != no_row && other != walk.target && units.position(other) != walk.goal &&
         (!units.can_walk(other) || (walk.target == no_row && units.team[other] != units.team[walk.unit]));
}

bool has_met_its_crowd(const World& world, const Occupancy& occupancy, const Walk& walk) {
  if (aim_of(world, walk) != walk.goal || !joins_a_crowd(world, occupancy, walk)) return false;
  const Row ahead = body_ahead(world, occupancy, walk);
  return ahead != no_row && world.units.order[ahead] != Order::move;
}

}  // namespace

bool is_hemmed_in(const World& world, const Occupancy& occupancy, const Walk& walk) {
  if (has_met_its_crowd(world, occupancy, walk)) return false;
  const Row unit = walk.unit;
  const Board& board = *world.board;
  const Mover mover = mover_of(world, unit);
  const MapCell from = board.cell_at(world.units.position(unit));
  return std::ranges::none_of(directions_on(board, 1), [&](Direction direction) {
    return can_step(board, mover, from, direction) && occupancy[neighbour(board, from, direction)] == no_row;
  });
}

std::int64_t bypass_crowd(World& world, MapSpace& map, const NavGrid& grid, const Walk& walk,
                          std::span<const std::uint8_t> walks) {
  constexpr std::int64_t most_extra_steps = 8;
  const Board& board = *world.board;
  const UnitTable& units = world.units;
  const Mover mover = mover_of(world, walk.unit);
  const Point from = units.position(walk.unit);
  const Point aim = aim_of(world, walk);
  const std::int64_t most_work = aim == walk.goal ? 1000 : 400;
  const bool chases = walk.target != no_row && aim == walk.goal;
  // A unit that has come to a crowd around its goal goes further round, or the crowd would grow a tail.
  const bool joins_crowd = has_met_its_crowd(world, map.occupancy, walk);
  const auto is_taken = [&](MapCell cell) {
    const Row other = map.occupancy[cell];
    return other != no_row && (units.team[other] != units.team[walk.unit] || walks[other] == 0 ||
                               (units.has(other, UnitFlag::stalled) && !joins_crowd));
  };
  const auto is_goal = [&](MapCell cell) {
    const Point at = board.centre(cell);
    return at == aim || (chases && at != from && is_within(world, at, aim, walk.stop) &&
                         has_line_to(world, at, aim, board.blocking(Blocks::sight)));
  };
  world.map_tables->walkers.set(walk.unit, WalkerFlag::waiting, true);
  const MapCell start = board.cell_at(from);
  if (!grid.is_open(start)) return 0;
  const std::int64_t steps =
      distance(world, from, aim) / board.cell_size.raw * (joins_crowd ? 3 : 1) + most_extra_steps;
  const PathSearch::Path& path =
      map.search.find(grid, {start, board.cell_at(aim), mover.facing, std::cref(is_taken), std::cref(is_goal),
                             steps * std::max<std::int64_t>(grid.cost(start), Fixed::scale) *
                                 (PathSearch::step_cost / Fixed::scale),
                             joins_crowd ? 8000 : most_work});
  const Point end = grid.position(path.corners.back());
  if (end == from || (path.outcome != PathSearch::Outcome::arrived &&
                      !travel(board, mover, end, aim, chases ? walk.stop : Fixed{})))
    return path.work;
  return path.work + take_bypass(world, map, grid, walk, path, end);
}

bool has_met_an_obstacle(const World& world, const Space& space, const Walk& walk) {
  if (!world.on_cells()) {
    const auto counts = [&](Row other) { return other != walk.target; };
    return !space.separation.obstacles().empty() &&
           space.obstacles.nearest_body(world, walk.unit, world.units.position(walk.unit),
                                        touch_margin(world, walk.unit) * 3, Side::all,
                                        std::cref(counts)) != no_row;
  }
  return is_obstacle_on_cell(world, walk, body_ahead(world, space.map->occupancy, walk));
}

std::int64_t bypass_obstacles(World& world, Space& space, const NavGrid& grid, const Walk& walk) {
  constexpr std::int64_t most_work = 60'000;
  MapSpace& map = *space.map;
  const Mover mover = mover_of(world, walk.unit);
  const std::optional<Destination> place =
      find_destination(grid, mover, world.units.position(walk.unit), walk.goal);
  if (!place) return 0;
  const auto is_in_the_way = [&](Row other) {
    return other != walk.target && !is_within(world, world.units.position(other), place->end,
                                              touching_distance(world, walk.unit, other));
  };
  // The line between two nodes passes nearer to a body than either may be.
  const Fixed margin = touch_margin(world, walk.unit) + Fixed{world.board->cell_size.raw / 4};
  const auto is_taken = [&](MapCell node) {
    if (world.on_cells()) return node != place->node && is_obstacle_on_cell(world, walk, map.occupancy[node]);
    return space.obstacles.nearest_body(world, walk.unit, grid.position(node), margin, Side::all,
                                        std::cref(is_in_the_way)) != no_row;
  };
  const PathSearch::Path& path = map.search.find(grid, {.from = place->start,
                                                        .to = place->node,
                                                        .facing = mover.facing,
                                                        .is_taken = std::cref(is_taken),
                                                        .most_work = most_work});
  const std::int64_t work = path.work * (world.on_cells() ? 1 : 4);
  return path.outcome == PathSearch::Outcome::arrived
             ? work + take_bypass(world, map, grid, walk, path, place->end)
             : work;
}

}  // namespace phalanx::sim
