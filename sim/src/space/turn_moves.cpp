#include "space/turn_moves.hpp"

#include "map/travel.hpp"
#include "map/ways.hpp"
#include "space/distance.hpp"
#include "space/routes.hpp"

namespace phalanx::sim {
namespace {

/// Leaves the way in `map.way`.
Verdict search(const World& world, MapSpace& map, const NavGrid& grid, const Mover& mover,
               PathSearch::Query query, std::int64_t most_cost, std::pair<Point, Point> ends) {
  query.most_cost = multiply_divide(most_cost, PathSearch::step_cost, world.board->cell_size.raw);
  query.most_work = limits::turn_search_work - map.turn_work;
  const PathSearch::Path& path = map.search.find(grid, query);
  map.turn_work += path.work;
  list_points(grid, mover, ends.first, path.corners, ends.second, map.way);
  if (path.outcome == PathSearch::Outcome::too_dear) return Verdict::not_enough_ap;
  return path.outcome == PathSearch::Outcome::arrived ? Verdict::done : Verdict::no_path;
}

TurnMove move_on_cells(const World& world, Space& space, Row unit, Point goal, std::int64_t most_cost) {
  const Board& board = *world.board;
  MapSpace& map = *space.map;
  note_who_stands_where(world, space);
  const Mover mover = mover_of(world, unit);
  const NavGrid& grid = map.grids.of(board, mover);
  const Point from = world.units.position(unit);
  const MapCell start = board.cell_at(from);
  const MapCell end = board.cell_at(goal, mover.facing);
  if (board.is_among(end, mover.walls) || !grid.is_open(start) ||
      grid.regions().of(start) != grid.regions().of(end))
    return {Verdict::no_path};
  if (has_body(world, unit) && end != start && map.occupancy[end] != no_row) return {Verdict::cell_taken};
  const auto has_enemy = [&](MapCell cell) {
    const Row other = map.occupancy[cell];
    return has_body(world, unit) && other != no_row && !world.units.are_allies(unit, other);
  };
  TurnMove move{.end = board.centre(end)};
  // The margin covers what the search adds to each diagonal.
  move.verdict = search(world, map, grid, mover, {start, end, mover.facing, std::cref(has_enemy)},
                        multiply_divide(most_cost + most_cost / 1000 + 1, board.cell_size.raw, Fixed::scale),
                        {from, move.end});
  if (move.verdict != Verdict::done) return move;
  for (MapCell cell = start; const Point corner : std::span(map.way).subspan(1)) {
    while (cell != board.cell_at(corner)) {
      cell = next_cell(board, mover, cell, board.cell_at(corner)).value_or(board.cell_at(corner));
      move.cost += board.cost(board.at(cell), mover).raw;
    }
  }
  return move;
}

TurnMove move_freely(const World& world, MapSpace& map, Row unit, Point goal, std::int64_t most_cost) {
  const Board& board = *world.board;
  const Mover mover = mover_of(world, unit);
  const Point from = world.units.position(unit);
  if (const std::optional<Travel> way = travel(board, mover, from, goal);
      way && is_quickest(board, mover, *way)) {
    map.way.assign({from, goal});
    return {Verdict::done, goal, way->cost};
  }
  const NavGrid& grid = map.grids.of(board, mover);
  const std::optional<Destination> place = find_destination(grid, mover, from, goal);
  if (!place || (place->end == from && goal != from)) return {Verdict::no_path};
  // A path from node to node is longer than the way that it is pulled into.
  const std::int64_t leeway =
      2 * board.cell_size.wide() * std::max(grid.cost(place->start), grid.cost(place->node));
  TurnMove move{.end = place->end};
  move.verdict = search(world, map, grid, mover, {place->start, place->node, mover.facing},
                        2 * (most_cost + leeway / Fixed::scale), {from, move.end});
  if (move.verdict != Verdict::done) return move;
  map.turn_work += pull_taut(board, mover, map.way) / board.cell_size.raw;
  for (std::size_t i = 1; i < map.way.size(); ++i)
    move.cost += cost_of_line(board, mover, map.way[i - 1], map.way[i]);
  return move;
}

}  // namespace

void note_who_stands_where(const World& world, Space& space) {
  if (!std::exchange(space.map->follows_turn, true))
    space.map->occupancy.fill(world, [&](Row each) { return space.moves[each]; });
}

TurnMove plan_turn_move(const World& world, Space& space, Row unit, Point goal, std::int64_t most_cost) {
  if (!world.board) return {Verdict::done, goal, distance_rounded_up(world.units.position(unit), goal)};
  return world.on_cells() ? move_on_cells(world, space, unit, goal, most_cost)
                          : move_freely(world, *space.map, unit, goal, most_cost);
}

void make_turn_move(World& world, Space& space, Row unit, const TurnMove& move) {
  if (world.on_cells() && has_body(world, unit)) {
    space.map->occupancy.set(world.board->cell_at(space.moves[unit]), no_row);
    space.map->occupancy.set(world.board->cell_at(move.end), unit);
  }
  space.moves.set(unit, move.end);
  if (world.board) set_on_way(world, unit, space.map->way, move.end);
}

}  // namespace phalanx::sim
