#pragma once

#include <optional>

#include "numbers/heading.hpp"
#include "phalanx/sim/pool.hpp"

namespace phalanx::sim {

/// Ground that a walker's centre must keep out of.
struct Circle {
  Point centre;
  Fixed radius;
};

struct Detour {
  Heading heading;
  /// +1 if it turns left, and -1 if right.
  std::int32_t side = 1;
};

/// Nothing if no circle lies within `length` straight ahead. Otherwise it is the least turn that clears them
/// all. It takes `side` where both turns are alike, and always if it `keeps_side`, so that it follows a wall
/// to its end.
std::optional<Detour> find_detour(const List<Circle>& circles, Point from, Heading straight,
                                  std::int64_t length, std::int32_t side, bool keeps_side);

}  // namespace phalanx::sim
