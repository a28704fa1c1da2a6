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

constexpr std::int64_t squared(Fixed length) { return length.wide() * length.wide(); }

}  // namespace phalanx::sim
