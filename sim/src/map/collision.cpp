#include "map/collision.hpp"

#include <optional>
#include <tuple>

#include "map/outline.hpp"
#include "map/sight.hpp"
#include "numbers/heading.hpp"

namespace phalanx::sim {
namespace {

/// Of the walls that a move would hit, the point that is nearest to its start.
std::optional<Point> first_contact(const Board& board, const Mover& mover, Point from, Point to) {
  std::optional<Point> first;
  const auto rank = [&](Point point) {
    return std::tuple(distance_squared(from, point), point.y, point.x.wide() * mover.facing);
  };
  board.any_along(from, to, mover.radius, [&](MapCell cell) {
    if (!board.is_among(cell, mover.walls)) return false;
    const Outline wall(board, cell);
    if (!wall.is_hit_by(from, to, mover.radius)) return false;
    if (const Point contact = wall.nearest_to(from); !first || rank(contact) < rank(*first)) first = contact;
    return false;
  });
  return first;
}

/// The mouth of a gap that is just as wide as a body narrows to a line, which sliding never quite finds. On
/// squares that line lies at a whole number of half cells, so the body is put onto it.
Point enter_gap(const Board& board, const Mover& mover, Point from, Point to) {
  const std::int64_t half = board.cell_size.raw / 2;
  const std::int64_t length = distance_between(from, to);
  to = part_way(from, to, half, length);
  const auto snapped = [&](Fixed value, Fixed origin, std::int64_t way) {
    return Fixed::thousandths(origin.raw +
                              way * divide_floor(2 * way * (value - origin).wide() + half, 2 * half) * half);
  };
  for (const Point entry : {Point{to.x, snapped(from.y, board.origin.y, 1)},
                            Point{snapped(from.x, board.origin.x, mover.facing), to.y}}) {
    if (distance_squared(entry, to) < distance_squared(from, to) &&
        distance_between(from, entry) <= 2 * length && fits(board, mover, entry) &&
        is_line_clear(board, from, entry, mover.walls))
      return entry;
  }
  return from;
}

}  // namespace

bool can_sweep(const Board& board, const Mover& mover, Point from, Point to) {
  return board.is_near(from) && board.is_near(to) &&
         !board.any_along(from, to, mover.radius, [&](MapCell cell) {
           return board.is_among(cell, mover.walls) && Outline(board, cell).is_hit_by(from, to, mover.radius);
         });
}

Point stop_at_wall(const Board& board, const Mover& mover, Point from, Point to) {
  if (can_sweep(board, mover, from, to)) return to;
  const std::int64_t length = distance_rounded_up(from, to);
  std::int64_t clear = 0;
  for (std::int64_t blocked = length; clear + 1 < blocked;) {
    const std::int64_t middle = (clear + blocked) / 2;
    (can_sweep(board, mover, from, part_way(from, to, middle, length)) ? clear : blocked) = middle;
  }
  return part_way(from, to, clear, length);
}

Point slide(const Board& board, const Mover& mover, Point from, Point to) {
  constexpr int most_contacts = 4;
  // No step needs to be longer than the map.
  const std::int64_t longest = Fixed::whole(limits::max_map_length).raw;
  if (distance_squared(from, to) > longest * longest)
    to = part_way(from, to, longest, distance_between(from, to));
  Point end = to;
  for (int contacts = 0; contacts <= most_contacts; ++contacts) {
    const std::optional<Point> contact = first_contact(board, mover, from, end);
    if (!contact) return end;
    // A cell lies wholly behind the line through its nearest point, so the body keeps clear of that line.
    const Heading out = Heading::between(*contact, from);
    const std::int64_t rounding = out.x != 0 && out.y != 0 ? 1 : 0;
    end = out.moved(end, std::max<std::int64_t>(mover.radius - out.ahead(*contact, end), 0) + rounding);
  }
  return board.is_hex() ? stop_at_wall(board, mover, from, to) : enter_gap(board, mover, from, to);
}

}  // namespace phalanx::sim
