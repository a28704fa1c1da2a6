#include "map/travel.hpp"

#include "map/collision.hpp"
#include "map/steps.hpp"

namespace phalanx::sim {
namespace {

std::optional<Travel> travel_on_cells(const Board& board, const Mover& mover, Point from, Point to,
                                      Fixed stop) {
  const Metric metric = board.metric();
  const MapCell goal = board.cell_at(to, mover.facing);
  const Point centre = board.centre(goal);
  Travel way{from};
  std::int64_t costs = 0;
  for (MapCell cell = board.cell_at(from, mover.facing);
       cell != goal && metric.steps_length(way.end, centre) > stop.raw;) {
    const std::optional<MapCell> next = next_cell(board, mover, cell, goal);
    if (!next) return std::nullopt;
    cell = *next;
    way.end = board.centre(cell);
    way.length += board.cell_size.raw;
    costs += board.cost(board.at(cell), mover).raw;
  }
  way.cost = costs * board.cell_size.raw / Fixed::scale;
  return way;
}

/// Looks at the middle of each quarter of a cell on the way.
std::int64_t sample_cost(const Board& board, const Mover& mover, Point from, Point to, std::int64_t length) {
  const auto is_costly = [&](MapCell cell) { return board.cost(board.at(cell), mover) != Fixed::whole(1); };
  if (!board.has_costs() || length == 0 || !board.any_along(from, to, 0, is_costly)) return length;
  const std::int64_t pieces = divide_up(4 * length, board.cell_size.raw);
  std::int64_t sum = 0;
  for (std::int64_t piece = 0; piece < pieces; ++piece) {
    const auto along = [&](Fixed start, Fixed end) {
      return start.raw + divide_down((end.wide() - start.raw) * (2 * piece + 1), 2 * pieces);
    };
    sum += board.cost_at(within_field(along(from.x, to.x), along(from.y, to.y)), mover).raw;
  }
  return multiply_divide(length, sum, pieces * Fixed::scale);
}

/// Rounding must not keep a corner that lies on the line.
std::int64_t with_tolerance(const Board& board, std::int64_t cost) {
  return cost + (board.on_cells() ? 2 : board.cell_size.raw / 16 + 2);
}

}  // namespace

std::optional<Travel> travel(const Board& board, const Mover& mover, Point from, Point to, Fixed stop) {
  if (board.on_cells()) return travel_on_cells(board, mover, from, to, stop);
  const std::int64_t apart = distance_rounded_up(from, to);
  const Point end = stop > Fixed{} ? part_way(to, from, stop.raw, apart) : to;
  if (!can_sweep(board, mover, from, end)) return std::nullopt;
  const std::int64_t length = std::max<std::int64_t>(apart - stop.raw, 0);
  return Travel{end, length, sample_cost(board, mover, from, end, length)};
}

std::int64_t cost_of_line(const Board& board, const Mover& mover, Point from, Point to) {
  if (board.on_cells())
    return travel_on_cells(board, mover, from, to, {}).value_or(Travel{.cost = wide_max / 8}).cost;
  return sample_cost(board, mover, from, to, distance_rounded_up(from, to));
}

bool can_cut_corner(const Board& board, const Mover& mover, Point from, Point corner, Point to) {
  const std::optional<Travel> straight = travel(board, mover, from, to);
  return straight && (is_quickest(board, mover, *straight) ||
                      straight->cost <= with_tolerance(board, cost_of_line(board, mover, from, corner) +
                                                                  cost_of_line(board, mover, corner, to)));
}

std::int64_t pull_taut(const Board& board, const Mover& mover, std::vector<Point>& path) {
  // Without a bound, a path of many small turns would cost the square of its length.
  constexpr std::size_t most_cut = 24;
  std::int64_t tried = 0;
  std::size_t kept = 1;
  for (std::size_t next = 1, cut = 0; next < path.size(); ++next) {
    if (next + 1 < path.size() && cut < most_cut) {
      tried += distance_between(path[kept - 1], path[next + 1]);
      if (can_cut_corner(board, mover, path[kept - 1], path[next], path[next + 1])) {
        ++cut;
        continue;
      }
    }
    path[kept++] = path[next];
    cut = 0;
  }
  path.resize(kept);
  return tried;
}

}  // namespace phalanx::sim
