#include "space/group_moves.hpp"

#include <numeric>

#include "map/collision.hpp"
#include "map/steps.hpp"
#include "space/distance.hpp"
#include "space/map_space.hpp"

namespace phalanx::sim {
namespace {

/// Where units lie along one axis once no gap between two is wider than `widest`.
struct AxisSpread {
  /// From the middle, and doubled, so that the middle needs no rounding.
  List<std::int64_t> offsets;
  std::int64_t length = 0;
};

AxisSpread close_gaps(const World& world, std::span<const Row> group, const Column<Fixed>& axis,
                      std::int64_t widest) {
  List<std::size_t> order(group.size(), 0, world.pool);
  std::iota(order.begin(), order.end(), std::size_t{0});
  std::ranges::sort(order, {}, [&](std::size_t member) { return axis[group[member]]; });
  AxisSpread spread{List<std::int64_t>(group.size(), 0, world.pool)};
  for (std::size_t i = 1; i < order.size(); ++i) {
    spread.length += std::min(axis[group[order[i]]].wide() - axis[group[order[i - 1]]].raw, widest);
    spread.offsets[order[i]] = 2 * spread.length;
  }
  for (std::int64_t& offset : spread.offsets) offset -= spread.length;
  return spread;
}

std::int64_t widest_gap(const World& world, std::span<const Row> group) {
  constexpr std::int64_t bodies = 3;
  if (world.on_cells()) return 2 * world.metric.cell_size.wide();
  Fixed radius{Fixed::scale / 2};
  for (const Row unit : group) radius = std::max(radius, world.units.value(AttributeId::radius)[unit]);
  return std::min(bodies * 2 * radius.wide(), Fixed::whole(limits::max_position).wide());
}

/// On cells the middle must be a member's cell, or two could be sent to one.
void centre_on_a_member(AxisSpread& across, AxisSpread& down) {
  std::size_t middle = 0;
  const auto distance_of = [&](std::size_t i) {
    return magnitude(across.offsets[i]) + magnitude(down.offsets[i]);
  };
  for (std::size_t i = 1; i < across.offsets.size(); ++i)
    middle = distance_of(i) < distance_of(middle) ? i : middle;
  for (AxisSpread* spread : {&across, &down}) {
    const std::int64_t shift = spread->offsets[middle];
    for (std::int64_t& offset : spread->offsets) offset -= shift;
  }
}

/// Keeps a member on the side of any wall that the group was sent to.
Point on_side_of(const World& world, Row unit, Point goal, Point place) {
  const Board& board = *world.board;
  const Mover mover = mover_of(world, unit);
  if (!board.is_near(goal) || board.is_among(board.cell_at(goal, mover.facing), mover.walls)) return goal;
  if (!board.on_cells()) return fits(board, mover, goal) ? stop_at_wall(board, mover, goal, place) : goal;
  const MapCell wanted = board.cell_at(place, mover.facing);
  MapCell cell = board.cell_at(goal, mover.facing);
  while (cell != wanted && world.spend(1)) {
    const std::optional<MapCell> next = next_cell(board, mover, cell, wanted);
    if (!next) break;
    cell = *next;
  }
  return board.centre(cell);
}

}  // namespace

List<Point> places_around(const World& world, std::span<const Row> group, Point goal) {
  const std::int64_t gap = widest_gap(world, group);
  AxisSpread across = close_gaps(world, group, world.units.x, gap);
  AxisSpread down = close_gaps(world, group, world.units.y, gap);
  if (world.on_cells()) centre_on_a_member(across, down);
  // Units that are strewn about leave no wide gap along either axis, so the whole is shrunk as well.
  const std::int64_t side = square_root(multiply_divide(across.length, down.length, 1));
  const std::int64_t most_side =
      gap * square_root(std::ssize(group) * Fixed::scale * Fixed::scale) / Fixed::scale;
  const auto shrunk = [&](std::int64_t offset) {
    return multiply_divide(offset, most_side, 2 * std::max(side, most_side));
  };

  List<Point> places(world.pool);
  places.reserve(group.size());
  for (std::size_t i = 0; i < group.size(); ++i) {
    const Point middle = aimed_place(world, world.units.team[group[i]], goal);
    const Point place =
        within_field(middle.x.raw + shrunk(across.offsets[i]), middle.y.raw + shrunk(down.offsets[i]));
    places.push_back(world.board ? on_side_of(world, group[i], middle, place) : place);
  }
  return places;
}

}  // namespace phalanx::sim
