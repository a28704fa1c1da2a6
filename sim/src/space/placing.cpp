#include "space/placing.hpp"

#include "map/collision.hpp"
#include "map/sight.hpp"
#include "map/ways.hpp"
#include "numbers/runs.hpp"

namespace phalanx::sim {
namespace {

bool has_room(const Board& board, const Mover& mover, Point at) {
  return board.on_cells() ? !board.is_among(board.cell_at(at), mover.walls) : fits(board, mover, at);
}

/// The last cell on the line to a point that a unit gets to, if only the terrain and `is_taken` stop it.
template <class IsTaken>
MapCell last_cell_toward(const Board& board, const Mover& mover, MapCell cell, Point to, IsTaken is_taken) {
  const MapCell goal = board.cell_at(to, mover.facing);
  while (true) {
    const StepsToward steps(board, mover.facing, cell, goal);
    if (steps.all().empty() || !can_step(board, mover, cell, steps.all().front())) return cell;
    const MapCell next = neighbour(board, cell, steps.all().front());
    if (is_taken(next)) return cell;
    cell = next;
  }
}

/// The nearest place with room. A body whose centre is not in a wall stays on its side of the walls.
std::optional<Point> find_room(const Board& board, MapSpace& map, const Mover& mover, Point at) {
  constexpr std::int64_t most_work = 4096;
  if (has_room(board, mover, at)) return at;
  const NavGrid& grid = map.grids.of(board, mover);
  const std::optional<Point> nearest = nearest_place(grid, mover, at);
  const MapCell cell = board.cell_at(at, mover.facing);
  if (!nearest || board.is_among(cell, mover.walls) || is_line_clear(board, at, *nearest, mover.walls))
    return nearest;

  Mover point = mover;
  point.radius = 1;
  std::optional<Point> found;
  const auto has_a_place = [&](MapCell each) {
    const Point centre = board.centre(each);
    const auto node =
        grid.nearest_node({centre, at, mover.facing, std::nullopt, squared(board.cell_size) * 3 / 4});
    if (node) found = grid.position(*node);
    return node.has_value();
  };
  map.search.find(map.grids.of(board, point), {.from = cell,
                                               .to = cell,
                                               .facing = mover.facing,
                                               .is_goal = std::cref(has_a_place),
                                               .most_work = most_work});
  return found;
}

/// As far toward the wanted point as the walls allow, whoever stands there.
std::optional<Point> place_among_walls(const World& world, MapSpace& map, const Placement& placement) {
  const Board& board = *world.board;
  const Mover& mover = placement.mover;
  const std::optional<Point> origin = find_room(board, map, mover, placement.origin);
  if (!origin || placement.wanted == placement.origin) return origin;
  if (!board.on_cells()) return stop_at_wall(board, mover, *origin, placement.wanted);
  return board.centre(last_cell_toward(board, mover, board.cell_at(*origin), placement.wanted,
                                       [](MapCell) { return false; }));
}

/// What has no room ahead of its origin may have more behind it.
void try_behind(const World& world, MapSpace& map, Placement& placement) {
  if (!placement.place || placement.wanted == placement.origin) return;
  Placement behind = placement;
  behind.wanted.x = placement.origin.x - (placement.wanted.x - placement.origin.x);
  const Point other = place_among_walls(world, map, behind).value_or(placement.origin);
  if (distance_squared(other, placement.origin) > distance_squared(*placement.place, placement.origin))
    placement.place = other;
}

std::optional<MapCell> free_cell_near(const World& world, MapSpace& map, const Mover& mover, MapCell cell) {
  constexpr std::int64_t most_work = 16'384;
  const auto is_free = [&](MapCell each) { return map.occupancy[each] == no_row; };
  if (is_free(cell)) return cell;
  if (world.is_overloaded()) return std::nullopt;
  const PathSearch::Path& path =
      map.search.find(map.grids.of(*world.board, mover), {.from = cell,
                                                          .to = cell,
                                                          .facing = mover.facing,
                                                          .is_goal = std::cref(is_free),
                                                          .most_work = most_work});
  world.spend(path.work);
  return path.outcome == PathSearch::Outcome::arrived ? std::optional(path.corners.back()) : std::nullopt;
}

/// For a unit that must leave its cell, and finds all full on its side of the walls.
std::optional<MapCell> free_cell_beyond_walls(const World& world, const MapSpace& map,
                                              const Placement& placement) {
  constexpr std::int32_t furthest = 32;
  const Board& board = *world.board;
  std::optional<MapCell> best;
  const auto rank = [&](MapCell cell) {
    return std::tuple(distance_squared(placement.origin, board.centre(cell)), cell.row,
                      -placement.mover.facing * cell.column);
  };
  const MapCell from = board.cell_at(placement.origin);
  if (!world.spend(std::int64_t{4} * furthest * furthest)) return best;
  CellBox{from, from}.grown(furthest + 1, board).for_each([&](MapCell cell) {
    if (!board.is_among(cell, placement.mover.walls) && map.occupancy[cell] == no_row &&
        std::get<0>(rank(cell)) <= squared(board.row_height() * furthest) &&
        (!best || rank(cell) < rank(*best)))
      best = cell;
  });
  return best;
}

struct CellChoice {
  std::size_t cell = 0;
  MapCell at;
  Placement* placement = nullptr;
};

/// Each team chooses as if the others did not. Gives those that must choose again.
List<Placement*> choose_cells(const World& world, MapSpace& map, std::span<Placement* const> waiting) {
  const Board& board = *world.board;
  List<CellChoice> choices(world.pool);
  for_each_run(waiting, &Placement::team, [&](std::span<Placement* const> friends) {
    const std::size_t first = choices.size();
    for (Placement* each : friends) {
      auto cell = free_cell_near(world, map, each->mover, board.cell_at(each->place.value_or(Point{})));
      if (!cell && each->wanted == each->origin) cell = free_cell_beyond_walls(world, map, *each);
      if (!cell) {
        each->place.reset();
        continue;
      }
      map.occupancy.set(*cell, Occupancy::barred);
      choices.push_back({board.index_of(*cell), *cell, each});
    }
    for (const CellChoice& choice : std::span(choices).subspan(first)) map.occupancy.set(choice.at, no_row);
  });
  sort_stably_by(world.pool, choices, &CellChoice::cell);
  List<Placement*> again(world.pool);
  for_each_run(choices, &CellChoice::cell, [&](std::span<const CellChoice> same) {
    map.occupancy.set(same.front().at, Occupancy::barred);
    if (same.size() == 1) same.front().placement->place = board.centre(same.front().at);
    for (const CellChoice& choice : same.first(same.size() > 1 ? same.size() : 0))
      again.push_back(choice.placement);
  });
  return again;
}

/// By row of `units`: whether it shares its cell with another body.
List<bool> find_shared_cells(const World& world, MapSpace& map) {
  List<bool> shares(world.units.rows(), false, world.pool);
  if (!world.on_cells()) return shares;
  map.occupancy.fill(world, [&](Row unit) { return world.units.position(unit); });
  for (Row unit = 0; unit < world.units.rows(); ++unit) {
    const Row last = map.occupancy[world.board->cell_at(world.units.position(unit))];
    if (has_body(world, unit) && last != unit) shares[unit] = shares[last] = true;
  }
  return shares;
}

}  // namespace

void find_places(const World& world, MapSpace& map, std::span<Placement> placements) {
  List<Placement*> waiting(world.pool);
  for (Placement& placement : placements) {
    placement.place = place_among_walls(world, map, placement);
    if (!world.on_cells() && placement.place != placement.wanted) try_behind(world, map, placement);
    if (world.on_cells() && placement.has_body && placement.place) waiting.push_back(&placement);
  }
  // Each pass bars a cell, so this ends.
  while (!waiting.empty()) {
    std::ranges::sort(waiting, {}, [](const Placement* each) { return std::pair(each->team, each); });
    waiting = choose_cells(world, map, waiting);
  }
}

Point end_on_map(const World& world, MapSpace& map, Row unit, Point from, Point to,
                 std::optional<Point> origin) {
  const Board& board = *world.board;
  const Mover mover = mover_of(world, unit);
  const auto is_taken = [&](MapCell cell) { return has_body(world, unit) && map.occupancy[cell] != no_row; };
  if (!origin) {
    return board.on_cells() ? board.centre(last_cell_toward(board, mover, board.cell_at(from), to, is_taken))
                            : stop_at_wall(board, mover, from, to);
  }
  const Point end =
      place_among_walls(world, map, {.mover = mover, .origin = *origin, .wanted = to}).value_or(from);
  if (!board.on_cells() || end == from || !is_taken(board.cell_at(end))) return end;
  const std::optional<MapCell> cell = free_cell_near(world, map, mover, board.cell_at(end));
  return cell ? board.centre(*cell) : from;
}

List<Row> keep_bodies_apart_from_walls(World& world, Space& space) {
  List<Row> stuck(world.pool);
  MapSpace& map = *space.map;
  const UnitTable& units = world.units;
  const std::uint64_t radii = units.value(AttributeId::radius).edition();
  if (std::exchange(map.settled_radii, radii) == radii) return stuck;
  List<bool> must_move = find_shared_cells(world, map);
  List<Placement> placements(world.pool);
  for (Row unit = 0; unit < units.rows(); ++unit) {
    const Mover mover = mover_of(world, unit);
    const Point at = units.position(unit);
    must_move[unit] = must_move[unit] || !has_room(*world.board, mover, at);
    if (must_move[unit]) placements.push_back({units.team[unit], mover, has_body(world, unit), at, at});
  }
  if (placements.empty()) return stuck;
  if (world.on_cells())
    map.occupancy.fill(world, [&](Row unit) {
      return must_move[unit] ? std::nullopt : std::optional(units.position(unit));
    });
  find_places(world, map, placements);
  auto placement = placements.begin();
  for (Row unit = 0; unit < units.rows(); ++unit) {
    if (!must_move[unit]) continue;
    const std::optional<Point> place = placement++->place;
    if (place) Moves::place(world, unit, *place);
    if (!place) stuck.push_back(unit);
  }
  if (!stuck.empty()) map.settled_radii = 0;
  space.forget_places();
  return stuck;
}

}  // namespace phalanx::sim
