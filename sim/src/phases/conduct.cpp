#include "phases/conduct.hpp"

#include <array>

#include "phases/abilities.hpp"
#include "phases/order_queues.hpp"
#include "phases/seats.hpp"
#include "space/distance.hpp"

namespace phalanx::sim {
namespace {

bool holds_for(const Combat& combat, Row unit, const Formula& formula) {
  return !formula || evaluate_formula(combat, formula, {combat.units.id[unit], combat.units.id[unit]}) != 0;
}

bool is_for(const World& world, Row unit, const OverrideDef& rule) {
  if (!rule.player) return true;
  const Row seat = seat_in_charge(world, unit);
  return (seat != no_row && !is_computers(world, seat)) == (rule.player == Player::human);
}

bool can_do_deed(const Combat& combat, Row unit, const OverrideDef& rule) {
  if (rule.verb == OverrideDef::Verb::cast) return could_cast(combat, unit, AbilityId{rule.subject});
  const auto [row, end] =
      combat.inventory.table().find_rows(std::array{number(combat.units.id[unit]), rule.subject});
  return row < end && combat.rules[ItemId{rule.subject}].consume != EffectId::none &&
         !combat.units.is_blocked(unit, Control::item);
}

/// How near to a waypoint a unit must come. A crowd cannot all stand on it.
Fixed passing_distance(const World& world, Row unit) {
  return world.on_cells() ? world.metric.cell_size
                          : std::max(world.units.value(AttributeId::radius)[unit] * 3, Fixed::whole(1));
}

/// Whether a unit stands between a waypoint and the next.
bool is_beyond(const World& world, Row unit, const Override& lane, std::size_t nth) {
  if (nth + 1 >= lane.rule().lane.size()) return false;
  const Point at = world.units.position(unit);
  const std::int64_t leg = distance(world, lane.waypoint(nth), lane.waypoint(nth + 1));
  const std::int64_t to_next = distance(world, at, lane.waypoint(nth + 1));
  return to_next < leg &&
         distance(world, at, lane.waypoint(nth)) + to_next <= leg + passing_distance(world, unit).raw;
}

/// A unit joins its lane on the first stretch that it stands on, or else at the nearest waypoint.
std::size_t joining_point(const World& world, Row unit, const Override& lane) {
  const auto remoteness_of = [&](std::size_t nth) {
    return remoteness(world, world.units.position(unit), lane.waypoint(nth));
  };
  std::size_t nearest = 0;
  for (std::size_t nth = 0; nth < lane.rule().lane.size() && world.spend(work_cost::candidate); ++nth) {
    if (is_beyond(world, unit, lane, nth)) return nth + 1;
    if (remoteness_of(nth) < remoteness_of(nearest)) nearest = nth;
  }
  return nearest;
}

/// False once the unit has come to the lane's end.
bool advance_on_lane(World& world, Row unit, const Override& lane, bool was_in_force) {
  const std::size_t length = lane.rule().lane.size();
  auto passed = static_cast<std::size_t>(world.conduct.progress[lane.row()]);
  if (passed >= length) return false;
  const Row order = first_queued(world, unit);
  if (!was_in_force) {
    passed = joining_point(world, unit, lane);
  } else if (order != no_row && world.orders.stage[order] == OrderStage::fighting &&
             is_beyond(world, unit, lane, passed)) {
    ++passed;
  }
  while (passed < length &&
         is_within(world, world.units.position(unit), lane.waypoint(passed), passing_distance(world, unit)))
    ++passed;
  world.conduct.progress.set(lane.row(), static_cast<std::int32_t>(passed));
  return passed < length;
}

bool takes_hold(Combat& combat, Row unit, const Override& course, bool was_in_force) {
  const OverrideDef& rule = course.rule();
  const bool holds = (was_in_force && rule.until) || holds_for(combat, unit, rule.condition);
  if (!holds || (rule.until && holds_for(combat, unit, rule.until))) return false;
  if (rule.verb == OverrideDef::Verb::follow) return advance_on_lane(combat, unit, course, was_in_force);
  if (was_in_force) return true;
  combat.conduct.progress.set(course.row(), 0);
  if (rule.is_here) {
    combat.conduct.home_x.set(course.row(), combat.units.x[unit]);
    combat.conduct.home_y.set(course.row(), combat.units.y[unit]);
  }
  return true;
}

}  // namespace

Point Override::place() const {
  const ConductTable& conduct = world_->conduct;
  const Point point =
      rule().verb == OverrideDef::Verb::follow
          ? waypoint(std::min(static_cast<std::size_t>(conduct.progress[row_]), rule().lane.size() - 1))
          : rule().place.value_or(Point{conduct.home_x[row_], conduct.home_y[row_]});
  return aimed_place(*world_, world_->units.team[unit_], point);
}

Point Override::waypoint(std::size_t nth) const {
  const std::vector<Point>& lane = rule().lane;
  const Point home{world_->conduct.home_x[row_], world_->conduct.home_y[row_]};
  const bool goes_backward = remoteness(*world_, home, lane.back()) < remoteness(*world_, home, lane.front());
  return aimed_place(*world_, world_->units.team[unit_], lane[goes_backward ? lane.size() - 1 - nth : nth]);
}

Reason Override::reason() const {
  static constexpr std::array motives{Motive::retreat, Motive::guard, Motive::follow, Motive::use,
                                      Motive::use};
  return {.motive = motives[index(rule().verb)], .score = Fixed::whole(world_->conduct.position[row_] + 1)};
}

Directions consult_conduct(Combat& combat, Row unit) {
  ConductTable& conduct = combat.conduct;
  Directions directions;
  // Its conduct is its own team's idea of where to go.
  if (combat.units.allegiance[unit] != combat.units.team[unit]) return directions;
  for (auto [row, end] = conduct.table().find_rows(std::array{number(combat.units.id[unit])}); row < end;
       ++row) {
    const Override each(combat, row);
    const bool was_in_force = conduct.in_force[row] != 0;
    combat.spend(work_cost::call);
    if (each.rule().is_one_deed()) {
      if (!directions.deed && is_for(combat, unit, each.rule()) &&
          holds_for(combat, unit, each.rule().condition) && can_do_deed(combat, unit, each.rule()))
        directions.deed = each;
      continue;
    }
    const bool is_in_force = !directions.course && is_for(combat, unit, each.rule()) &&
                             takes_hold(combat, unit, each, was_in_force);
    conduct.in_force.set(row, is_in_force ? 1 : 0);
    if (!is_in_force) continue;
    directions.course = each;
    directions.is_new = !was_in_force;
  }
  return directions;
}

Command command_for_deed(const World& world, Row unit, const OverrideDef& rule) {
  return {.kind = rule.verb == OverrideDef::Verb::cast ? CommandKind::cast : CommandKind::consume,
          .unit = world.units.id[unit],
          .subject = rule.subject};
}

std::optional<Override> course_of(const World& world, Row unit) {
  for (auto [row, end] = world.conduct.table().find_rows(std::array{number(world.units.id[unit])}); row < end;
       ++row) {
    if (world.conduct.in_force[row] != 0) return Override(world, row);
  }
  return std::nullopt;
}

}  // namespace phalanx::sim
