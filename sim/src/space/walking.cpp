#include "space/walking.hpp"

#include <algorithm>

#include "map/collision.hpp"
#include "numbers/chunks.hpp"
#include "phalanx/sim/component.hpp"
#include "space/cell_steps.hpp"
#include "space/detour.hpp"
#include "space/distance.hpp"

namespace phalanx::sim {
namespace {

bool is_progress_check(const World& world, Tick tick) { return tick.count % world.ticks_a_look() == 0; }

/// +1 for left and -1 for right. The flag is relative to the team's facing, so that a reflected unit has the
/// same.
std::int32_t side_of(const World& world, Row unit) {
  return (world.units.has(unit, UnitFlag::keeps_right) ? -1 : 1) * world.facing_of(world.units.team[unit]);
}

/// The obstacles near enough to matter. The unit's target is none, and nor is whatever stands on its goal.
List<Circle> obstacles_near(const World& world, const UnitFinder& obstacles, const Walk& walk,
                            Fixed look_ahead) {
  const UnitTable& units = world.units;
  List<Circle> circles(world.pool);
  for (const Row other : obstacles.bodies_within(world, units.team[walk.unit], units.position(walk.unit),
                                                 touch_margin(world, walk.unit) + look_ahead, Side::all)) {
    const Circle circle{units.position(other), touching_distance(world, walk.unit, other)};
    const bool covers_goal =
        walk.target == no_row && distance_squared(circle.centre, walk.goal) < squared(circle.radius);
    if (other != walk.target && !covers_goal && world.knows_of(walk.unit, other)) circles.push_back(circle);
  }
  return circles;
}

void go_round(World& world, Space& space, Walk& walk) {
  UnitTable& units = world.units;
  const bool was_detouring = units.has(walk.unit, UnitFlag::detouring);
  const Fixed radius = units.value(AttributeId::radius)[walk.unit];
  // On a detour it looks further, or it would turn back into the pocket that it has just left.
  const Fixed look_ahead = walk.step + radius * (was_detouring ? 16 : 4);
  const Point from = units.position(walk.unit);
  const List<Circle> circles = obstacles_near(world, space.obstacles, walk, look_ahead);
  world.spend(std::ssize(circles));
  std::optional<Detour> detour;
  if (!circles.empty() && radius > Fixed{}) {
    const std::int64_t length =
        std::min(look_ahead.wide(), distance_between(from, walk.goal) - walk.stop.raw);
    detour = find_detour(circles, from, Heading::between(from, walk.goal), length, side_of(world, walk.unit),
                         was_detouring);
  }
  units.set(walk.unit, UnitFlag::detouring, detour.has_value());
  if (!detour) return;
  units.set(walk.unit, UnitFlag::keeps_right, detour->side != world.facing_of(units.team[walk.unit]));
  walk.arrives = false;
  space.moves.set(walk.unit, detour->heading.moved(from, walk.step.raw));
}

void check_progress(World& world, const Walk& walk, Point to, Point goal_now) {
  UnitTable& units = world.units;
  const Point from = units.position(walk.unit);
  const std::int64_t before = distance_between(from, walk.goal);
  const std::int64_t gap = distance_between(to, goal_now);
  const std::int64_t gained = before - distance_between(to, walk.goal);
  const bool stalls = !walk.arrives && 8 * (before - gap) < walk.step.raw;
  // In a chase, a friend in front holds a unit back by only as much as it is faster than the prey.
  const bool is_stuck_behind =
      stalls && !units.has(walk.unit, UnitFlag::veering) && gained < walk.step.raw - 3;
  const bool veers = !walk.arrives && (4 * gained < walk.step.raw || is_stuck_behind);
  const bool has_a_side =
      units.has(walk.unit, UnitFlag::veering) || units.has(walk.unit, UnitFlag::detouring);
  if (!has_a_side) {
    // The unit takes the side that the crowd is already pushing it to.
    const std::int64_t leftward = veers ? Heading::between(from, walk.goal).leftward(from, to) : 0;
    units.set(walk.unit, UnitFlag::keeps_right, leftward * world.facing_of(units.team[walk.unit]) < 0);
  }
  // A way round bodies may end at a wall, and the unit then tries the other side.
  if (world.board && has_a_side && 4 * distance_between(from, to) < walk.step.raw)
    units.set(walk.unit, UnitFlag::keeps_right, !units.has(walk.unit, UnitFlag::keeps_right));
  units.set(walk.unit, UnitFlag::veering, veers && !units.has(walk.unit, UnitFlag::detouring));
  units.set(walk.unit, UnitFlag::stalled, stalls);
}

void slide_along_walls(const World& world, Moves& moves) {
  const Board& board = *world.board;
  for_each_chunk(*world.executor, world.units.rows(), [&](std::size_t /*chunk*/, Row first, Row last) {
    const Places places = world.units.places();
    const View<Fixed> radii = world.units.value(AttributeId::radius).view();
    for (Row unit = first; unit < last; ++unit) {
      const Point from = places[unit];
      const Point to = moves[unit];
      if (from != to && !board.is_open_between(from, to, radii[unit].wide() + 1))
        moves.set(unit, slide(board, mover_of(world, unit), from, to));
    }
  });
}

}  // namespace

Fixed step_length(const World& world, Fixed speed) {
  return rate_share(speed, Duration::ticks(1), world.now().count, world.rules.catalog.tick_rate);
}

Point veer(const World& world, const Walk& walk) {
  const Point from = world.units.position(walk.unit);
  return Heading::between(from, walk.goal).turned(1, side_of(world, walk.unit)).moved(from, walk.step.raw);
}

std::optional<Point> retreat_point(const World& world, Row unit, Point threat, Fixed keep) {
  const Point from = world.units.position(unit);
  if (distance(world, from, threat) >= keep.raw) return std::nullopt;
  if (world.on_cells()) return retreat_cell(world, unit, threat, keep);
  const std::int64_t dx =
      from != threat ? from.x.wide() - threat.x.raw : -world.facing_of(world.units.team[unit]);
  const std::int64_t dy = from.y.wide() - threat.y.raw;
  // The length is rounded up, so this never takes the unit out of its own range.
  const std::int64_t length = std::max<std::int64_t>(distance_rounded_up(from, threat), 1);
  return within_field(threat.x.raw + multiply_divide(dx, keep.raw, length),
                      threat.y.raw + multiply_divide(dy, keep.raw, length));
}

std::optional<Point> fly_toward(Point from, Point goal, std::int64_t step) {
  if (distance_squared(from, goal) <= step * step) return std::nullopt;
  const std::int64_t apart = distance_between(from, goal);
  return within_field(from.x.raw + divide_nearest((goal.x.wide() - from.x.raw) * step, apart),
                      from.y.raw + divide_nearest((goal.y.wide() - from.y.raw) * step, apart));
}

bool watches_all_walks(const World& world, const Space& space) {
  return world.board || !space.separation.obstacles().empty() || is_progress_check(world, world.now());
}

void go_round_obstacles(World& world, Space& space) {
  const std::span<const Row> obstacles = space.separation.obstacles();
  if (obstacles.empty()) return;
  // On a map, `navigate` has made it.
  bool has_index = world.board != nullptr;
  for_each_walk(space, [&](Walk& walk) {
    if (!std::exchange(has_index, true)) space.obstacles.index(world, obstacles);
    go_round(world, space, walk);
  });
}

void finish_walks(World& world, Space& space) {
  if (world.is_overloaded() || world.on_cells()) return;
  space.separation.separate(world, space.moves);
  if (world.board) slide_along_walls(world, space.moves);
  UnitTable& units = world.units;
  const Moves& destinations = space.moves;
  const bool checks = is_progress_check(world, world.now());
  const std::uint32_t lapsed =
      bit(UnitFlag::caught_up) | (space.separation.obstacles().empty() ? bit(UnitFlag::detouring) : 0);
  for_each_walk(space, [&](const Walk& walk) {
    units.flags.set(walk.unit, units.flags[walk.unit] & ~lapsed);
    const auto goal_now = [&] { return walk.target != no_row ? destinations[walk.target] : walk.goal; };
    if (walk.arrives && walk.acts_next &&
        distance_squared(destinations[walk.unit], goal_now()) > squared(walk.stop))
      units.set(walk.unit, UnitFlag::caught_up, true);
    if (checks) check_progress(world, walk, destinations[walk.unit], goal_now());
  });
}

bool has_just_stalled(const World& world, Row unit) {
  return world.units.has(unit, UnitFlag::stalled) && is_progress_check(world, world.now() + -1);
}

Fixed range_on_the_move(const World& world, Row unit, Fixed range) {
  const UnitTable& units = world.units;
  const Row target = world.row_of(units.target[unit]);
  if (!units.has(unit, UnitFlag::caught_up) || target == no_row || !units.can_walk(unit)) return range;
  return reach_of(world, unit, target, range) +
         step_length(world, units.value(AttributeId::move_speed)[unit]) + touch_tolerance;
}

bool has_no_room_nearer(const World& world, const UnitFinder& all, Row unit, std::span<const Point> way) {
  constexpr std::int64_t most_spots = 64;
  const std::int64_t width = 2 * world.units.value(AttributeId::radius)[unit].wide();
  // On a map a unit slips between idle friends, so they must stand closer to leave it no room.
  const Fixed margin{touch_margin(world, unit).raw /
                     (world.board && world.units.order[unit] == Order::move ? 2 : 1)};
  const auto stays = [&](Row other) {
    if (!world.board) return true;
    const WalkerTable& walkers = world.map_tables->walkers;
    return world.units.order[unit] == Order::move
               ? world.units.order[other] != Order::move
               : walkers.route[other] == 0 && !walkers.has(other, WalkerFlag::straight);
  };
  // From the goal outward, so that a jam far from a free goal is told by the first look.
  for (std::size_t leg = way.size() - 1; leg > 0; --leg) {
    const std::int64_t apart = distance_between(way[leg - 1], way[leg]);
    const Heading back = Heading::between(way[leg], way[leg - 1]);
    for (std::int64_t along = 0; along < apart - (leg == 1 ? width : 0);
         along += std::max({width, apart / most_spots, touch_tolerance.wide()})) {
      if (all.nearest_body(world, unit, back.moved(way[leg], along), margin, Side::all, std::cref(stays)) ==
          no_row)
        return false;
    }
  }
  return true;
}

}  // namespace phalanx::sim
