#pragma once

#include <algorithm>

#include "numbers/geometry.hpp"
#include "numbers/heading.hpp"
#include "space/unit_finder.hpp"

// How far apart things are and who sees whom, for all the layers above. A range runs from centre to centre,
// and also takes in any body that the unit touches. On cells it counts steps, and neighbours touch.

namespace phalanx::sim {

/// In thousandths, as formulas read it.
inline std::int64_t distance(const World& world, Point a, Point b) {
  return world.on_cells() ? world.metric.steps_length(a, b) : distance_between(a, b);
}

/// A number that grows with the distance, for sorting by.
inline std::int64_t remoteness(const World& world, Point a, Point b) {
  return distance_squared(world.metric, a, b);
}

/// On an open field, negative if two points are further apart than `range`. It takes no branch.
inline std::int64_t slack(Point a, Point b, Fixed range) { return squared(range) - distance_squared(a, b); }

/// On cells, the centre of the cell that a team's command points at.
inline Point aimed_place(const World& world, Team team, Point point) {
  if (!world.on_cells()) return point;
  return within_field(world.board->centre(world.board->cell_at(point, world.facing_of(team))));
}

/// The far end of a straight flight. With no direction it goes the way that the team faces.
inline Point end_of_flight(const World& world, Team team, Point from, Point toward, Fixed length) {
  const Heading heading =
      from != toward ? Heading::between(from, toward) : Heading::of(world.facing_of(team), 0);
  return heading.moved(from, length.raw);
}

/// Whether a body comes within `margin` of the line between two points, however the map counts distances.
inline bool is_grazed(Point from, Point to, Point centre, Fixed margin) {
  const Heading heading = Heading::between(from, to);
  const std::int64_t along =
      std::clamp<std::int64_t>(heading.ahead(from, centre), 0, distance_between(from, to));
  return distance_squared(heading.moved(from, along), centre) <= squared(margin + Fixed{1});
}

inline bool is_within(const World& world, Point a, Point b, Fixed range) {
  return remoteness(world, a, b) <= squared(range);
}

/// Bodies this near count as touching, since separation leaves a tiny gap between those that it has parted.
inline constexpr Fixed touch_tolerance{10};

/// A unit touches every body that comes this near to its centre.
inline Fixed touch_margin(const World& world, Row unit) {
  return world.units.value(AttributeId::radius)[unit] + touch_tolerance;
}

/// Whether two enemies wanted one cell. Neither got it, so they touch across it.
inline bool are_rivals(const World& world, Row unit, Row other) {
  const Column<UnitId>& rival = world.map_tables->walkers.rival;
  return rival[unit] != UnitId::none && rival[other] != UnitId::none &&
         (rival[unit] == world.units.id[other] || rival[other] == world.units.id[unit]);
}

/// The furthest that two units' centres can be apart while they touch.
inline Fixed touching_distance(const World& world, Row unit, Row other) {
  if (world.on_cells()) return world.metric.cell_size * (are_rivals(world, unit, other) ? 2 : 1);
  return touch_margin(world, unit) + world.units.value(AttributeId::radius)[other];
}

/// Whether a range is so long that touching adds nothing to it.
inline bool spans_any_two(const World& world, Fixed range) {
  return range.raw >= (world.on_cells() ? 2 * world.metric.cell_size.wide()
                                        : 2 * world.largest_radius.wide() + touch_tolerance.raw);
}

/// How near a unit with this range must be to another.
inline Fixed reach_of(const World& world, Row unit, Row other, Fixed range) {
  return spans_any_two(world, range) ? range : std::max(range, touching_distance(world, unit, other));
}

inline bool reaches(const World& world, Row unit, Row other, Fixed range) {
  return is_within(world, world.units.position(unit), world.units.position(other),
                   reach_of(world, unit, other, range));
}

/// The terrains that must not lie between a unit and what it aims at.
inline TerrainSet obstacles_to_aim(const World& world, Fixed projectile_speed) {
  if (!world.board) return 0;
  return world.board->blocking(Blocks::sight) |
         (projectile_speed > Fixed{} ? world.board->blocking(Blocks::projectile) : 0);
}

/// The same for a unit's attack, or for its abilities if it has no attack.
inline TerrainSet obstacles_for(const World& world, Row unit) {
  const UnitDef& type = world.rules[world.units.type[unit]];
  const bool attacks = world.units.value(AttributeId::attack)[unit] > Fixed{};
  return obstacles_to_aim(world, attacks ? type.projectile_speed : type.cast_projectile_speed);
}

/// Whether the line between two units is clear. The cells of two that touch hide neither from the other.
bool has_line_to(const World& world, Row unit, Row other, TerrainSet obstacles);
bool has_line_to(const World& world, Point from, Point to, TerrainSet obstacles);

/// Whether the map lets a unit attack another. It may run on many threads, like all of these.
inline bool sees(const World& world, Row unit, Row other) {
  return !world.board || has_line_to(world, unit, other, obstacles_for(world, unit));
}

/// The nearest enemy within a distance that passes a costly test, or `no_row`. If the nearest of all fails
/// and there are many, it tries only some, and others on another tick. Two armies on either side of a wall
/// would otherwise each test all of the other.
Row nearest_that(const World& world, const UnitFinder& finder, Row unit, Fixed within,
                 const PointTree::Filter& passes);

/// The nearest enemy in the finder that a unit sees and reaches with this range, or `no_row`.
Row nearest_in_reach(const World& world, const UnitFinder& finder, Row unit, Fixed range);

/// The units that one touches, in source order as a team sees it. It may be among them itself.
List<Row> touched_by(const World& world, const UnitFinder& finder, Team own, Row unit, Point from, Side side);

}  // namespace phalanx::sim
