#pragma once

#include <array>
#include <span>

#include "numbers/geometry.hpp"

namespace phalanx::sim {

/// The exact shape of one cell: a square or a hex.
class Outline {
 public:
  /// A point as seen from the cell's centre. y is tripled, which makes a hex's corners whole numbers.
  struct Offset {
    std::int64_t x = 0;
    std::int64_t y = 0;

    friend constexpr bool operator==(Offset, Offset) = default;
    friend constexpr Offset operator-(Offset a, Offset b) { return {a.x - b.x, a.y - b.y}; }
    [[nodiscard]] constexpr std::int64_t cross(Offset other) const { return x * other.y - y * other.x; }
    [[nodiscard]] constexpr std::int64_t dot(Offset other) const { return x * other.x + y * other.y; }
  };

  Outline(const Grid& grid, MapCell cell);

  [[nodiscard]] Offset offset_of(Point point) const {
    return {point.x.wide() - centre_.x.raw, 3 * (point.y.wide() - centre_.y.raw)};
  }
  [[nodiscard]] std::span<const Offset> corners() const { return {corners_.data(), is_hex_ ? 6U : 4U}; }

  /// Its border counts.
  [[nodiscard]] bool contains(Point point) const;
  /// Whether a line passes through its inside, and does not merely touch it.
  [[nodiscard]] bool is_cut_by(Point from, Point to) const;
  [[nodiscard]] Point nearest_to(Point point) const;
  /// Whether a body that goes along a line ever overlaps it.
  [[nodiscard]] bool is_hit_by(Point from, Point to, std::int64_t radius) const;

 private:
  /// Whether two points both lie beyond one of its sides, by `margin` or more.
  [[nodiscard]] bool lie_beyond_a_side(Offset a, Offset b, std::int64_t margin) const;

  Point centre_;
  bool is_hex_;
  std::int64_t half_;
  std::int64_t rise_;
  std::array<Offset, 6> corners_;
};

/// The point of a line that is nearest to another point.
Point nearest_on_line(Point start, Point end, Point point);

}  // namespace phalanx::sim
