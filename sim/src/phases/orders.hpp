#pragma once

#include "phases/intents.hpp"
#include "space/routes.hpp"
#include "space/walking.hpp"

// What a unit is set on doing in real time.

namespace phalanx::sim {

/// Replaces what a unit was told to do.
inline void give_order(World& world, Row unit, Order order, UnitId target = UnitId::none, Point goal = {}) {
  UnitTable& units = world.units;
  // An order that is only repeated must not make the unit forget how far it has come.
  if (units.order[unit] != order || units.target[unit] != target ||
      Point{units.order_x[unit], units.order_y[unit]} != goal) {
    units.flags.set(unit, units.flags[unit] & ~(walk_flags | bit(UnitFlag::pursuing)));
    if (world.board) {
      forget_route(world, unit);
      world.map_tables->walkers.flags.set(unit, 0);
    }
  }
  units.order.set(unit, order);
  units.target.set(unit, target);
  units.order_x.set(unit, goal.x);
  units.order_y.set(unit, goal.y);
}

/// Gives a unit a target of its own choosing, which ends any order to attack.
inline void set_target(World& world, const TargetChange& choice) {
  UnitTable& units = world.units;
  const UnitId target = choice.target != no_row ? units.id[choice.target] : UnitId::none;
  if (units.order[choice.unit] == Order::attack) units.order.set(choice.unit, Order::none);
  if (units.target[choice.unit] != target) {
    units.set(choice.unit, UnitFlag::stalled, false);
    if (world.board) world.map_tables->walkers.set(choice.unit, WalkerFlag::straight, false);
  }
  units.target.set(choice.unit, target);
  units.set(choice.unit, UnitFlag::pursuing, choice.pursues);
}

/// Whether a command still settles where a unit goes and whom it attacks.
inline bool obeys_an_order(const World& world, Row unit) {
  const UnitTable& units = world.units;
  const Row target = units.order[unit] == Order::attack ? world.row_of(units.target[unit]) : no_row;
  return units.order[unit] == Order::move ||
         (target != no_row && !units.is_blocked(target, Control::targeting));
}

inline bool may_close_in(const UnitTable& units, Row unit) {
  return units.order[unit] != Order::hold && units.can_walk(unit);
}

/// The enemy that last hurt a unit, if that one draws fire, or else `no_row`.
inline Row last_attacker(const World& world, Row unit) {
  const UnitTable& units = world.units;
  const Row attacker = world.row_of(units.last_hurt_by[unit]);
  const bool counts = attacker != no_row && !units.are_allies(attacker, unit) && units.draws_fire(attacker);
  return counts ? attacker : no_row;
}

/// Whether a unit may search the whole field on this tick. In a large battle they take turns, so that the
/// cost of all such searches grows only with the battle's size.
inline bool may_search_far(const World& world, Row unit) {
  constexpr Row searches_a_tick = 16;
  return world.is_due(unit, 1 + world.units.rows() / searches_a_tick);
}

}  // namespace phalanx::sim
