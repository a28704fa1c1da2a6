#include "map/steps.hpp"

namespace phalanx::sim {

std::span<const Direction> directions_on(const Grid& grid, std::int32_t facing) {
  // Hexes have the last six of these, and four steps the first four.
  static constexpr std::array<Direction, 8> facing_east{2, 3, 0, 1, 4, 5, 6, 7};
  static constexpr std::array<Direction, 8> facing_west{2, 3, 1, 0, 5, 4, 7, 6};
  const std::span<const Direction> all = facing > 0 ? facing_east : facing_west;
  if (grid.is_hex()) return all.last(6);
  return grid.movement == Movement::cells && grid.steps == 4 ? all.first(4) : all;
}

bool can_step(const Board& board, const Mover& mover, MapCell from, Direction direction) {
  const MapCell to = neighbour(board, from, direction);
  if (board.is_among(to, mover.walls)) return false;
  return board.is_hex() || !is_diagonal(direction) ||
         (!board.is_among({from.column, to.row}, mover.walls) &&
          !board.is_among({to.column, from.row}, mover.walls));
}

StepsToward::StepsToward(const Board& board, std::int32_t facing, MapCell from, MapCell to) {
  const Metric metric = board.metric();
  const Point goal = board.centre(to);
  const std::int64_t now = metric.steps_length(board.centre(from), goal);
  std::array<std::int64_t, 8> distances{};
  for (const Direction direction : directions_on(board, facing)) {
    const Point next = board.centre(neighbour(board, from, direction));
    if (metric.steps_length(next, goal) >= now) continue;
    const std::int64_t distance = distance_squared(next, goal);
    std::size_t place = count_++;
    for (; place > 0 && distances[place - 1] > distance; --place) {
      distances[place] = distances[place - 1];
      directions_[place] = directions_[place - 1];
    }
    distances[place] = distance;
    directions_[place] = direction;
  }
}

std::optional<MapCell> next_cell(const Board& board, const Mover& mover, MapCell from, MapCell to) {
  if (!board.is_hex() && from != to) {
    // On squares the straightest step is plain to see, and is nearly always open.
    const std::int32_t across = to.column - from.column;
    const std::int32_t down = to.row - from.row;
    MapCell step{std::clamp(across, -1, 1), std::clamp(down, -1, 1)};
    if (board.steps == 4) (across * step.column > down * step.row ? step.row : step.column) = 0;
    if (can_step(board, mover, from, direction_of(step)))
      return MapCell{from.column + step.column, from.row + step.row};
  }
  const StepsToward steps(board, mover.facing, from, to);
  for (const Direction direction : steps.all()) {
    if (can_step(board, mover, from, direction)) return neighbour(board, from, direction);
  }
  return std::nullopt;
}

}  // namespace phalanx::sim
