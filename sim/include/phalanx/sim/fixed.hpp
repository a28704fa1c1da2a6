#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>
#include <limits>
#include <string>

namespace phalanx::sim {

/// A quantity, as a 32-bit count of thousandths. Arithmetic truncates toward zero and saturates at
/// the same magnitude on both sides, so negating the inputs negates the result exactly.
struct Fixed {
  static constexpr std::int32_t scale = 1000;
  static constexpr std::int32_t max_raw = std::numeric_limits<std::int32_t>::max();

  std::int32_t raw = 0;

  static constexpr Fixed thousandths(std::int64_t count) {
    return {static_cast<std::int32_t>(std::clamp<std::int64_t>(count, -max_raw, max_raw))};
  }
  static constexpr Fixed whole(std::int32_t count) { return thousandths(std::int64_t{count} * scale); }
  static constexpr Fixed highest() { return {max_raw}; }
  static constexpr Fixed lowest() { return {-max_raw}; }

  [[nodiscard]] constexpr std::int64_t wide() const { return raw; }

  friend constexpr auto operator<=>(Fixed, Fixed) = default;
  friend constexpr Fixed operator-(Fixed a) { return thousandths(-a.wide()); }
  friend constexpr Fixed operator+(Fixed a, Fixed b) { return thousandths(a.wide() + b.wide()); }
  friend constexpr Fixed operator-(Fixed a, Fixed b) { return thousandths(a.wide() - b.wide()); }
  friend constexpr Fixed operator*(Fixed a, Fixed b) { return thousandths(a.wide() * b.wide() / scale); }
  friend constexpr Fixed operator*(Fixed a, std::int32_t times) { return thousandths(a.wide() * times); }
  constexpr Fixed& operator+=(Fixed other) { return *this = *this + other; }
  constexpr Fixed& operator-=(Fixed other) { return *this = *this - other; }
};

struct Point {
  Fixed x;
  Fixed y;

  friend constexpr bool operator==(Point, Point) = default;
};

/// The shortest exact decimal: "96.667", "-0.5", "100".
std::string to_string(Fixed value);
/// The same for a sum that may be too large for a Fixed.
std::string thousandths_text(std::int64_t thousandths);

}  // namespace phalanx::sim
