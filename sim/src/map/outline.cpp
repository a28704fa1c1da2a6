#include "map/outline.hpp"

#include <algorithm>

namespace phalanx::sim {

Outline::Outline(const Grid& grid, MapCell cell)
    : centre_(grid.centre(cell)),
      is_hex_(grid.is_hex()),
      half_(grid.cell_size.raw / 2),
      rise_(is_hex_ ? grid.row_height().raw : 3 * half_),
      corners_{{{half_, rise_},
                {-half_, rise_},
                {half_, -rise_},
                {-half_, -rise_},
                {0, 2 * rise_},
                {0, -2 * rise_}}} {}

bool Outline::lie_beyond_a_side(Offset a, Offset b, std::int64_t margin) const {
  const auto beyond = [&](Offset normal, std::int64_t side) {
    const std::int64_t first = normal.dot(a);
    const std::int64_t second = normal.dot(b);
    return std::min(first, second) >= side + margin || std::max(first, second) <= -side - margin;
  };
  if (beyond({1, 0}, half_)) return true;
  if (!is_hex_) return beyond({0, 1}, rise_);
  return beyond({rise_, half_}, 2 * rise_ * half_) || beyond({-rise_, half_}, 2 * rise_ * half_);
}

bool Outline::contains(Point point) const {
  return !lie_beyond_a_side(offset_of(point), offset_of(point), 1);
}

bool Outline::is_cut_by(Point from, Point to) const {
  const Offset a = offset_of(from);
  const Offset way = offset_of(to) - a;
  if (lie_beyond_a_side(a, offset_of(to), 0)) return false;
  bool has_left = false;
  bool has_right = false;
  for (const Offset corner : corners()) {
    const std::int64_t side = way.cross(corner - a);
    has_left = has_left || side > 0;
    has_right = has_right || side < 0;
  }
  return has_left && has_right;
}

Point Outline::nearest_to(Point point) const {
  const std::int64_t dx = point.x.wide() - centre_.x.raw;
  const std::int64_t dy = point.y.wide() - centre_.y.raw;
  if (!is_hex_) return within_field(centre_.x.raw + clamped(dx, half_), centre_.y.raw + clamped(dy, half_));
  if (contains(point)) return point;
  // One quarter of the hex is enough: half of an upright side, and a slanted one.
  const Point folded = within_field(std::max(dx, -dx), std::max(dy, -dy));
  const Point corner = within_field(half_, rise_ / 3);
  const Point on_upright{corner.x, std::min(folded.y, corner.y)};
  const Point on_slanted = nearest_on_line(corner, within_field(0, 2 * rise_ / 3), folded);
  const Point nearest =
      distance_squared(folded, on_upright) <= distance_squared(folded, on_slanted) ? on_upright : on_slanted;
  return within_field(centre_.x.raw + (dx < 0 ? -nearest.x : nearest.x).wide(),
                      centre_.y.raw + (dy < 0 ? -nearest.y : nearest.y).wide());
}

bool Outline::is_hit_by(Point from, Point to, std::int64_t radius) const {
  const auto is_near = [&](Point end) { return distance_squared(end, nearest_to(end)) < radius * radius; };
  if (is_near(to)) return true;
  if (from == to) return false;
  if (is_near(from)) return true;
  const Offset way{to.x.wide() - from.x.raw, to.y.wide() - from.y.raw};
  const std::int64_t length_squared = way.dot(way);
  // Most corners are ruled out by an upper bound on the length, which needs no root.
  const std::int64_t at_most = radius * static_cast<std::int64_t>(magnitude(way.x) + magnitude(way.y));
  for (const Offset corner : corners()) {
    const Offset seen{centre_.x.wide() + corner.x - from.x.raw, centre_.y.wide() + corner.y / 3 - from.y.raw};
    const std::int64_t aside = std::max(way.cross(seen), -way.cross(seen));
    if (aside < at_most && way.dot(seen) > 0 && way.dot(seen) < length_squared &&
        aside < radius * square_root(length_squared))
      return true;
  }
  return is_cut_by(from, to);
}

Point nearest_on_line(Point start, Point end, Point point) {
  const std::int64_t part = (end.x.wide() - start.x.raw) * (point.x.wide() - start.x.raw) +
                            (end.y.wide() - start.y.raw) * (point.y.wide() - start.y.raw);
  return part <= 0 ? start : part_way(start, end, part, distance_squared(start, end));
}

}  // namespace phalanx::sim
