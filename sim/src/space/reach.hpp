#pragma once

#include <algorithm>

#include "arithmetic.hpp"
#include "world.hpp"

// A range runs from centre to centre, and also takes in any body that the unit touches.

namespace phalanx::sim {

/// Bodies this near count as touching, since the crowd leaves a hair between those that it has parted.
inline constexpr Fixed hair{10};

/// The furthest that two units' centres can be apart while they touch.
inline Fixed touching_distance(const World& world, Row unit, Row other) {
  const Column<Fixed>& radii = world.units.value(AttributeId::radius);
  return radii[unit] + radii[other] + hair;
}

/// The same for the largest unit that there is.
inline Fixed furthest_touch(const World& world, Row unit) {
  return world.units.value(AttributeId::radius)[unit] + world.largest_radius + hair;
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
  if (near != no_row || furthest_touch(world, unit) <= range) return near;
  const auto touches = [&](Row other) { return reaches(world, unit, other, range); };
  return finder.nearest(world, unit, from, furthest_touch(world, unit), Side::enemies, std::cref(touches));
}

}  // namespace phalanx::sim
