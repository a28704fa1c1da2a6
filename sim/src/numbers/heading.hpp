#pragma once

#include "numbers/geometry.hpp"

namespace phalanx::sim {

/// A direction, as a vector whose length is about `Heading::one`. Like all the arithmetic here it is
/// symmetric about zero, so a reflected battle gets the reflected heading.
struct Heading {
  static constexpr std::int64_t one = 16'384;

  std::int64_t x = 0;
  std::int64_t y = 0;

  /// The heading of any vector. A vector of no length gives a heading of none.
  static Heading of(std::int64_t x, std::int64_t y) {
    const auto longer = static_cast<std::int64_t>(std::max(magnitude(x), magnitude(y)));
    if (longer == 0) return {};
    x = multiply_divide(x, one, longer);
    y = multiply_divide(y, one, longer);
    const std::int64_t length = square_root(x * x + y * y);
    return {divide_nearest(x * one, length), divide_nearest(y * one, length)};
  }
  static Heading between(Point from, Point to) {
    return of(to.x.wide() - from.x.raw, to.y.wide() - from.y.raw);
  }

  /// Turned through the angle whose cosine and sine stand in this ratio. A positive sine turns left.
  [[nodiscard]] Heading turned(std::int64_t cosine, std::int64_t sine) const {
    return of(x * cosine - y * sine, y * cosine + x * sine);
  }

  /// How far a point lies ahead of `from`, in thousandths.
  [[nodiscard]] std::int64_t ahead(Point from, Point point) const {
    return divide_nearest(x * (point.x.wide() - from.x.raw) + y * (point.y.wide() - from.y.raw), one);
  }
  /// How far it lies to the left.
  [[nodiscard]] std::int64_t leftward(Point from, Point point) const {
    return Heading{-y, x}.ahead(from, point);
  }

  [[nodiscard]] Point moved(Point from, std::int64_t length) const {
    return within_field(from.x.raw + divide_nearest(x * length, one),
                        from.y.raw + divide_nearest(y * length, one));
  }
};

}  // namespace phalanx::sim
