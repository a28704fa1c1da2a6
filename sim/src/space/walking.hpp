#pragma once

#include "numbers/geometry.hpp"
#include "space/space.hpp"

// How a unit gets where it has decided to go.

namespace phalanx::sim {

/// The flags that a unit loses when it stands or turns to something else.
inline constexpr std::uint32_t walk_flags = bit(UnitFlag::caught_up) | bit(UnitFlag::stalled) |
                                            bit(UnitFlag::veering) | bit(UnitFlag::detouring) |
                                            bit(UnitFlag::keeps_right);

template <class Visit>
void for_each_walk(Space& space, Visit visit) {
  for (std::vector<Walk>& chunk : space.walks) std::ranges::for_each(chunk, visit);
}

/// How far a unit walks on this tick at this speed.
Fixed step_length(const World& world, Fixed speed);

/// Where the step of a unit that is veering ends.
Point veer(const World& world, const Walk& walk);

/// Where a step ends. It notes in the walk whether that is its end. It may run on many threads.
inline Point take_step(const World& world, Walk& walk) {
  const Point from = world.units.position(walk.unit);
  const std::int64_t apart = distance_rounded_up(from, walk.goal);
  walk.arrives = walk.step.raw >= apart - walk.stop.raw;
  if (!walk.arrives && world.units.has(walk.unit, UnitFlag::veering)) return veer(world, walk);
  if (apart <= walk.stop.raw) return from;
  // The last step is measured back from the goal, so that rounding never leaves it just out of range.
  const Point origin = walk.arrives ? walk.goal : from;
  const std::int64_t length = walk.arrives ? -walk.stop.wide() : walk.step.raw;
  const std::uint64_t rounding = walk.arrives ? 0 : magnitude(apart) / 2;
  const auto along = [&](std::int64_t offset) {
    return with_sign(offset * length < 0, quotient(magnitude(offset * length) + rounding, magnitude(apart)));
  };
  return within_field(origin.x.wide() + along(walk.goal.x.wide() - from.x.raw),
                      origin.y.wide() + along(walk.goal.y.wide() - from.y.raw));
}

/// The point `keep` away from a threat, straight back from a unit, or nothing if the unit is that far
/// already.
std::optional<Point> retreat_point(const World& world, Row unit, Point threat, Fixed keep);

/// Where a projectile is after a step, or nothing if the step takes it to its goal.
std::optional<Point> fly_toward(Point from, Point goal, std::int64_t step);

/// Whether the two functions below need every step of this tick, or only those that arrive or have flags.
bool watches_all_walks(const World& world, const Space& space);

/// Turns the steps of this tick that would run into a body that does not give way. It writes only
/// `units.flags`.
void go_round_obstacles(World& world, Space& space);

/// Lets the crowd push, and then notes in each walker's flags how its step came out.
void finish_walks(World& world, Space& space);

/// Whether the last tick found that a unit is getting no nearer. That is looked at four times a second.
bool has_just_stalled(const World& world, Row unit);

/// A unit's range, with its step on top if it has caught up with its target: it then acts as it walks.
Fixed range_on_the_move(const World& world, Row unit, Fixed range);

/// Whether other bodies leave a unit no room along its way, which begins where it stands. On a map only those
/// that have stopped count, since a crowd that is passing through a gap is soon gone. It may run on
/// many threads.
bool has_no_room_nearer(const World& world, const UnitFinder& all, Row unit, std::span<const Point> way);

}  // namespace phalanx::sim
