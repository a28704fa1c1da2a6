#pragma once

#include <algorithm>

#include "arithmetic.hpp"
#include "world.hpp"

// A range runs from centre to centre, and also takes in any body that the unit touches.

namespace phalanx::sim {

/// Bodies this near count as touching, since the crowd leaves a hair between those that it has parted.
inline constexpr Fixed hair{10};

/// A unit touches every body that comes this near to its centre.
inline Fixed touch_margin(const World& world, Row unit) {
  return world.units.value(AttributeId::radius)[unit] + hair;
}

/// The furthest that two units' centres can be apart while they touch.
inline Fixed touching_distance(const World& world, Row unit, Row other) {
  return touch_margin(world, unit) + world.units.value(AttributeId::radius)[other];
}

/// Whether a range is so long that touching adds nothing to it.
inline bool spans_any_two(const World& world, Fixed range) {
  return range.raw >= 2 * world.largest_radius.wide() + hair.raw;
}

/// How near a unit with this range must be to another.
inline Fixed reach_of(const World& world, Row unit, Row other, Fixed range) {
  return spans_any_two(world, range) ? range : std::max(range, touching_distance(world, unit, other));
}

inline bool reaches(const World& world, Row unit, Row other, Fixed range) {
  const UnitTable& units = world.units;
  return distance_squared(units.position(unit), units.position(other)) <=
         squared(reach_of(world, unit, other, range));
}

/// The nearest enemy in the finder that a unit reaches with this range, or `no_row`. It may run on many
/// threads.
inline Row nearest_in_reach(const World& world, const UnitFinder& finder, Row unit, Fixed range) {
  const Point from = world.units.position(unit);
  const Row near = finder.nearest(world, unit, from, range, Side::enemies);
  if (near != no_row || spans_any_two(world, range)) return near;
  return finder.nearest_body(world, unit, from, touch_margin(world, unit), Side::enemies);
}

}  // namespace phalanx::sim
