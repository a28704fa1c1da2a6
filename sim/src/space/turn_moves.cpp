#include "space/turn_moves.hpp"

#include "map/collision.hpp"
#include "map/travel.hpp"
#include "map/ways.hpp"
#include "space/distance.hpp"
#include "space/outlook.hpp"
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

/// A body passes its friends' cells, but ends its move only on a free one.
bool can_end_on(const World& world, const MapSpace& map, Row unit, MapCell cell) {
  return !has_body(world, unit) || map.occupancy[cell] == no_row;
}

bool can_pass(const World& world, const MapSpace& map, Row unit, MapCell cell) {
  return can_end_on(world, map, unit, cell) || world.units.are_allies(unit, map.occupancy[cell]);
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
  if (end != start && !can_end_on(world, map, unit, end)) return {Verdict::cell_taken};
  const auto has_enemy = [&](MapCell cell) { return !can_pass(world, map, unit, cell); };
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

/// The way may have been planned past cells that the team has not seen. These two leave the part that can be
/// walked in `map.way`.
TurnMove walk_cells_until_stopped(const World& world, MapSpace& map, Row unit) {
  const Board& board = *world.board;
  const Board& known = map.known[world.team_row(world.units.allegiance[unit])].board
                           ? *map.known[world.team_row(world.units.allegiance[unit])].board
                           : board;
  const Mover mover = mover_of(world, unit);
  const auto occupant = [&](MapCell cell) { return has_body(world, unit) ? map.occupancy[cell] : no_row; };
  MapCell cell = board.cell_at(map.way.front());
  TurnMove move{.end = map.way.front()};
  std::int64_t cost = 0;
  std::size_t corners = 1;
  for (std::size_t leg = 1; leg < map.way.size(); ++leg) {
    for (const MapCell corner = board.cell_at(map.way[leg]); cell != corner;) {
      const MapCell next = next_cell(known, mover, cell, corner).value_or(corner);
      if (next_cell(board, mover, cell, next) != next ||
          (occupant(next) != no_row && !world.units.are_allies(unit, occupant(next)))) {
        map.way.resize(corners);
        map.way.push_back(move.end);
        return move;
      }
      cell = next;
      cost += known.cost(known.at(cell), mover).raw;
      if (occupant(cell) == no_row)
        std::tie(move, corners) = std::pair(TurnMove{.end = board.centre(cell), .cost = cost}, leg);
    }
  }
  return move;
}

TurnMove walk_until_stopped(const World& world, MapSpace& map, Row unit) {
  const Board& board = *world.board;
  const Mover mover = mover_of(world, unit);
  TurnMove move{.end = map.way.back()};
  for (std::size_t leg = 1;
       leg < map.way.size() && map.known[world.team_row(world.units.allegiance[unit])].board; ++leg) {
    if (!can_sweep(board, mover, map.way[leg - 1], map.way[leg])) {
      move.end = map.way[leg] = stop_at_wall(board, mover, map.way[leg - 1], map.way[leg]);
      map.way.resize(leg + 1);
    }
    move.cost += cost_of_line(board, mover, map.way[leg - 1], map.way[leg]);
  }
  return move;
}

}  // namespace

TurnMove meet_the_unseen(const World& world, Space& space, Row unit, const TurnMove& planned) {
  if (!world.has_fog() || !world.board) return planned;
  TurnMove move = world.on_cells() ? walk_cells_until_stopped(world, *space.map, unit)
                                   : walk_until_stopped(world, *space.map, unit);
  move.cost = move.end == planned.end ? planned.cost : std::min(move.cost, planned.cost);
  return move;
}

void note_who_stands_where(const World& world, Space& space) {
  if (!std::exchange(space.map->follows_turn, true))
    space.map->occupancy.fill(world, [&](Row each) { return space.moves[each]; });
}

TurnMove plan_turn_move(const World& world, Space& space, Row unit, Point goal, std::int64_t most_cost) {
  if (!world.board) return {Verdict::done, goal, distance_rounded_up(world.units.position(unit), goal)};
  const Outlook outlook(world, space, world.units.allegiance[unit]);
  return world.on_cells() ? move_on_cells(world, space, unit, goal, most_cost)
                          : move_freely(world, *space.map, unit, goal, most_cost);
}

TurnReach find_turn_reach(const World& world, Space& space, Row unit, std::int64_t most_cost,
                          std::size_t most_cells) {
  const Outlook outlook(world, space, world.units.allegiance[unit]);
  MapSpace& map = *space.map;
  note_who_stands_where(world, space);
  const Mover mover = mover_of(world, unit);
  const NavGrid& grid = map.grids.of(*world.board, mover);
  const MapCell start = world.board->cell_at(world.units.position(unit));
  TurnReach reach{List<Flood::Reached>(world.pool)};
  if (!grid.is_open(start)) return reach;
  const auto has_enemy = [&](MapCell cell) { return !can_pass(world, map, unit, cell); };
  const Flood flood(grid, {start, mover.facing, most_cost, most_cells + 1, std::cref(has_enemy)}, world.pool);
  reach.is_cut = flood.nodes().size() > most_cells;
  for (const Flood::Reached& each : flood.nodes() | std::views::take(most_cells)) {
    if (each.node == start || can_end_on(world, map, unit, each.node)) reach.cells.push_back(each);
  }
  return reach;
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
