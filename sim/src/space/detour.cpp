#include "space/detour.hpp"

#include <algorithm>

namespace phalanx::sim {
namespace {

bool lies_across(const Circle& circle, Point from, Heading heading, std::int64_t length) {
  const std::int64_t ahead = heading.ahead(from, circle.centre);
  const std::int64_t aside = heading.leftward(from, circle.centre);
  if (ahead <= 0 || magnitude(aside) >= magnitude(circle.radius.raw)) return false;
  return ahead - square_root(squared(circle.radius) - aside * aside) < length;
}

/// From inside the circle, that is straight across the line to its centre.
Heading tangent(const Circle& circle, Point from, std::int32_t side) {
  const std::int64_t to_edge =
      square_root(std::max<std::int64_t>(distance_squared(from, circle.centre) - squared(circle.radius), 0));
  return Heading::between(from, circle.centre).turned(to_edge, circle.radius.wide() * side);
}

/// Turns past one circle after another until the way is clear. A circle counts once, so this ends.
Heading turn_clear(List<Circle> circles, Point from, Heading heading, std::int32_t side) {
  constexpr int most_turns = 16;
  for (int turn = 0; turn < most_turns; ++turn) {
    const auto across = std::ranges::find_if(
        circles, [&](const Circle& circle) { return lies_across(circle, from, heading, wide_max); });
    if (across == circles.end()) break;
    heading = tangent(*across, from, side);
    circles.erase(across);
  }
  return heading;
}

}  // namespace

std::optional<Detour> find_detour(const List<Circle>& circles, Point from, Heading straight,
                                  std::int64_t length, std::int32_t side, bool keeps_side) {
  if (std::ranges::none_of(circles,
                           [&](const Circle& circle) { return lies_across(circle, from, straight, length); }))
    return std::nullopt;
  const Detour usual{turn_clear(circles, from, straight, side), side};
  if (keeps_side) return usual;
  const Detour other{turn_clear(circles, from, straight, -side), -side};
  const auto straightness = [&](const Detour& detour) {
    return detour.heading.x * straight.x + detour.heading.y * straight.y;
  };
  return straightness(other) > straightness(usual) ? other : usual;
}

}  // namespace phalanx::sim
