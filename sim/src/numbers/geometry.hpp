#pragma once

#include "numbers/arithmetic.hpp"
#include "phalanx/sim/grid.hpp"

// Straight-line measures. Above `space`, code asks space/distance.hpp instead.

namespace phalanx::sim {

/// Positions stay within ±10^9 thousandths, so this cannot overflow.
constexpr std::int64_t distance_squared(Point a, Point b) {
  const std::int64_t dx = a.x.wide() - b.x.wide();
  const std::int64_t dy = a.y.wide() - b.y.wide();
  return dx * dx + dy * dy;
}

constexpr std::int64_t distance_squared(const Metric& metric, Point a, Point b) {
  if (!metric.counts_steps()) return distance_squared(a, b);
  const std::int64_t length = metric.steps_length(a, b);
  return length * length;
}

/// In thousandths, rounded down.
constexpr std::int64_t distance_between(Point a, Point b) { return square_root(distance_squared(a, b)); }

/// In thousandths, rounded up.
constexpr std::int64_t distance_rounded_up(Point a, Point b) {
  return a == b ? 0 : square_root(distance_squared(a, b) - 1) + 1;
}

/// The point `part` out of `whole` along a line, and no further than its end.
inline Point part_way(Point from, Point to, std::int64_t part, std::int64_t whole) {
  if (part >= whole) return to;
  return within_field(from.x.raw + multiply_divide(to.x.wide() - from.x.raw, part, whole),
                      from.y.raw + multiply_divide(to.y.wide() - from.y.raw, part, whole));
}

constexpr std::int64_t squared(Fixed length) { return length.wide() * length.wide(); }

}  // namespace phalanx::sim
