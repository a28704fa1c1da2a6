#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <limits>

#include "phalanx/sim/fixed.hpp"
#include "phalanx/sim/limits.hpp"

// Integer arithmetic that is the same everywhere, and symmetric about zero.
namespace phalanx::sim {

inline constexpr std::int64_t wide_max = std::numeric_limits<std::int64_t>::max();

// Signs are as good as random in a battle, so these two take no branch on them.
constexpr std::uint64_t magnitude(std::int64_t value) {
  const auto sign = static_cast<std::uint64_t>(value >> 63);
  return (static_cast<std::uint64_t>(value) ^ sign) - sign;
}

constexpr std::int64_t with_sign(bool negative, std::uint64_t size) {
  const auto value = static_cast<std::int64_t>(std::min<std::uint64_t>(size, wide_max));
  const std::int64_t sign = -static_cast<std::int64_t>(negative);
  return (value ^ sign) - sign;
}

/// A 32-bit division is several times quicker than a 64-bit one on many processors.
constexpr std::uint64_t quotient(std::uint64_t a, std::uint64_t b) {
  if (((a | b) >> 32U) == 0) return static_cast<std::uint32_t>(a) / static_cast<std::uint32_t>(b);
  return a / b;
}

// The three divisions take a positive divisor.
constexpr std::int64_t divide_down(std::int64_t a, std::int64_t b) {
  return with_sign(a < 0, quotient(magnitude(a), magnitude(b)));
}
constexpr std::int64_t divide_nearest(std::int64_t a, std::int64_t b) {
  return with_sign(a < 0, quotient(magnitude(a) + magnitude(b) / 2, magnitude(b)));
}
constexpr std::int64_t divide_up(std::int64_t a, std::int64_t b) {
  return with_sign(a < 0, quotient(magnitude(a) + magnitude(b) - 1, magnitude(b)));
}

/// Rounds toward minus infinity. Unlike the others it is the same wherever zero lies, and not symmetric.
constexpr std::int64_t divide_floor(std::int64_t a, std::int64_t b) {
  return a >= 0 ? static_cast<std::int64_t>(quotient(static_cast<std::uint64_t>(a), magnitude(b)))
                : divide_up(a, b);
}

constexpr std::int64_t saturating_add(std::int64_t a, std::int64_t b) {
  if (b > 0 && a > wide_max - b) return wide_max;
  if (b < 0 && a < -wide_max - b) return -wide_max;
  return a + b;
}

/// `a * b / divisor` with no overflow on the way, truncated and saturated. Division by zero gives 0.
std::int64_t multiply_divide(std::int64_t a, std::int64_t b, std::int64_t divisor);

/// Entry `i` is the least whole number whose square is at least `(i + 1) * 256 * 256`.
inline constexpr auto root_guesses = [] {
  std::array<std::uint16_t, 1024> guesses{};
  std::uint32_t root = 0;
  for (std::uint32_t i = 0; i < guesses.size(); ++i) {
    while (root * root < (i + 1) << 16U) ++root;
    guesses[i] = static_cast<std::uint16_t>(root);
  }
  return guesses;
}();

/// Of a value that is not negative, rounded down.
constexpr std::int64_t square_root(std::int64_t value) {
  const auto number = static_cast<std::uint64_t>(value);
  const unsigned halved_shift = (static_cast<unsigned>(std::bit_width(number | 512U)) - 9) / 2;
  const std::uint64_t guess =
      ((std::uint64_t{root_guesses[number >> (2 * halved_shift)]} << halved_shift) + 255) >> 8U;
  // The guess is never too low, so Newton's steps fall to the answer. For a battle's distances the first
  // lands on it or just above, which takes no branch to mend.
  std::uint64_t root = (guess + quotient(number, guess)) / 2;
  root -= root * root > number ? 1 : 0;
  while (root * root > number) root = (root + quotient(number, root)) / 2;
  return static_cast<std::int64_t>(root);
}

/// No further from 0 than `most`.
constexpr std::int64_t clamped(std::int64_t value, std::int64_t most) {
  const std::int64_t below = value < most ? value : most;
  return below > -most ? below : -most;
}

/// The point of the field that is nearest to these thousandths.
constexpr Point within_field(std::int64_t x, std::int64_t y) {
  constexpr std::int64_t edge = Fixed::whole(limits::max_position).raw;
  return {{static_cast<std::int32_t>(clamped(x, edge))}, {static_cast<std::int32_t>(clamped(y, edge))}};
}
constexpr Point within_field(Point point) { return within_field(point.x.raw, point.y.raw); }

/// Stirs `value` into `seed`, with the finaliser of SplitMix64.
constexpr std::uint64_t mix(std::uint64_t seed, std::uint64_t value) {
  std::uint64_t bits = seed + (value + 1) * 0x9E3779B97F4A7C15U;
  bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
  return bits ^ (bits >> 31U);
}

}  // namespace phalanx::sim
