#pragma once

#include <cstdint>
#include <limits>

#include "phalanx/sim/fixed.hpp"
#include "phalanx/sim/limits.hpp"

// Integer arithmetic that is the same everywhere, and symmetric about zero.
namespace phalanx::sim {

inline constexpr std::int64_t wide_max = std::numeric_limits<std::int64_t>::max();

constexpr std::uint64_t magnitude(std::int64_t value) {
  return value < 0 ? 0 - static_cast<std::uint64_t>(value) : static_cast<std::uint64_t>(value);
}

constexpr std::int64_t with_sign(bool negative, std::uint64_t size) {
  const auto value = static_cast<std::int64_t>(std::min<std::uint64_t>(size, wide_max));
  return negative ? -value : value;
}

/// A 32-bit division is several times quicker than a 64-bit one on many processors.
constexpr std::uint64_t quotient(std::uint64_t a, std::uint64_t b) {
  if (((a | b) >> 32U) == 0) return static_cast<std::uint32_t>(a) / static_cast<std::uint32_t>(b);
  return a / b;
}

// These take a positive divisor.
constexpr std::int64_t divide_down(std::int64_t a, std::int64_t b) {
  return with_sign(a < 0, quotient(magnitude(a), magnitude(b)));
}
constexpr std::int64_t divide_nearest(std::int64_t a, std::int64_t b) {
  return with_sign(a < 0, quotient(magnitude(a) + magnitude(b) / 2, magnitude(b)));
}
constexpr std::int64_t divide_up(std::int64_t a, std::int64_t b) {
  return with_sign(a < 0, quotient(magnitude(a) + magnitude(b) - 1, magnitude(b)));
}

constexpr std::int64_t saturating_add(std::int64_t a, std::int64_t b) {
  if (b > 0 && a > wide_max - b) return wide_max;
  if (b < 0 && a < -wide_max - b) return -wide_max;
  return a + b;
}

/// `a * b / divisor` with no overflow on the way, truncated and saturated. Division by zero gives 0.
std::int64_t multiply_divide(std::int64_t a, std::int64_t b, std::int64_t divisor);

/// Rounded down.
std::int64_t square_root(std::int64_t value);

/// The point of the field that is nearest to these thousandths.
constexpr Point within_field(std::int64_t x, std::int64_t y) {
  constexpr std::int64_t edge = Fixed::whole(limits::max_position).raw;
  return {Fixed::thousandths(std::clamp(x, -edge, edge)), Fixed::thousandths(std::clamp(y, -edge, edge))};
}
constexpr Point within_field(Point point) { return within_field(point.x.raw, point.y.raw); }

/// Positions stay within ±10^9 thousandths, so this cannot overflow.
constexpr std::int64_t distance_squared(Point a, Point b) {
  const std::int64_t dx = a.x.wide() - b.x.wide();
  const std::int64_t dy = a.y.wide() - b.y.wide();
  return dx * dx + dy * dy;
}

constexpr std::int64_t squared(Fixed length) { return length.wide() * length.wide(); }

/// Stirs `value` into `seed`, with the finaliser of SplitMix64.
constexpr std::uint64_t mix(std::uint64_t seed, std::uint64_t value) {
  std::uint64_t bits = seed + (value + 1) * 0x9E3779B97F4A7C15U;
  bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
  return bits ^ (bits >> 31U);
}

}  // namespace phalanx::sim
