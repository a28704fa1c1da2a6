#pragma once

#include <algorithm>

#include "numbers/geometry.hpp"
#include "space/unit_finder.hpp"

// How far apart things are, for all the layers above. The field is an open plain, so the first functions need
// nothing from the world yet. A range runs from centre to centre, and also takes in any body that the unit
// touches.

namespace phalanx::sim {

/// In thousandths, as formulas read it.
inline std::int64_t distance(const World& /*world*/, Point a, Point b) { return distance_between(a, b); }

/// The length of a move in a turn, in thousandths and rounded up.
inline std::int64_t move_length(const World& /*world*/, Point from, Point to) {
  return distance_rounded_up(from, to);
}

/// A number that grows with the distance, for sorting by.
inline std::int64_t remoteness(const World& /*world*/, Point a, Point b) { return distance_squared(a, b); }

/// Negative if two points are further apart than `range`. It takes no branch.
inline std::int64_t slack(const World& world, Point a, Point b, Fixed range) {
  return squared(range) - remoteness(world, a, b);
}

inline bool is_within(const World& world, Point a, Point b, Fixed range) {
  return slack(world, a, b, range) >= 0;
}

/// Bodies this near count as touching, since separation leaves a tiny gap between those that it has parted.
inline constexpr Fixed touch_tolerance{10};

/// A unit touches every body that comes this near to its centre.
inline Fixed touch_margin(const World& world, Row unit) {
  return world.units.value(AttributeId::radius)[unit] + touch_tolerance;
}

/// The furthest that two units' centres can be apart while they touch.
inline Fixed touching_distance(const World& world, Row unit, Row other) {
  return touch_margin(world, unit) + world.units.value(AttributeId::radius)[other];
}

/// Whether a range is so long that touching adds nothing to it.
inline bool spans_any_two(const World& world, Fixed range) {
  return range.raw >= 2 * world.largest_radius.wide() + touch_tolerance.raw;
}

/// How near a unit with this range must be to another.
inline Fixed reach_of(const World& world, Row unit, Row other, Fixed range) {
  return spans_any_two(world, range) ? range : std::max(range, touching_distance(world, unit, other));
}

inline bool reaches(const World& world, Row unit, Row other, Fixed range) {
  return is_within(world, world.units.position(unit), world.units.position(other),
                   reach_of(world, unit, other, range));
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
