#include "phases/pursuit.hpp"

#include "map/travel.hpp"
#include "phases/orders.hpp"
#include "space/distance.hpp"

namespace phalanx::sim {

bool is_going_round(const World& world, Row unit) {
  const WalkerTable& walkers = world.map_tables->walkers;
  return world.units.has(unit, UnitFlag::pursuing) || walkers.route[unit] != 0 ||
         walkers.has(unit, WalkerFlag::needs_route);
}

bool has_lost_sight(const World& world, Row unit, Row target) {
  return is_going_round(world, unit) || (!may_close_in(world.units, unit) && !sees(world, unit, target));
}

bool looks_for_nearer(const World& world, Row unit) {
  constexpr Row looks_a_tick = 64;
  // One that can get no nearer has mostly nothing new to find.
  const std::int64_t longest =
      std::int64_t{world.ticks_a_look()} * (world.map_tables->walkers.has(unit, WalkerFlag::waiting) ? 4 : 1);
  return world.is_due(unit, std::min<std::int64_t>(1 + world.crowd_for(unit) / looks_a_tick, longest));
}

Row nearest_in_the_open(const World& world, const UnitFinder& targets, Row unit, Row left_out) {
  const UnitTable& units = world.units;
  const Point from = units.position(unit);
  const auto is_in_the_open = [&](Row enemy) {
    const Fixed reach = reach_of(world, unit, enemy, units.value(AttributeId::range)[unit]);
    return enemy != left_out && sees(world, unit, enemy) &&
           travel(*world.board, mover_of(world, unit), from, units.position(enemy), reach);
  };
  return nearest_that(world, targets, unit, units.value(AttributeId::vision)[unit],
                      std::cref(is_in_the_open));
}

Row nearest_anywhere(const World& world, const UnitFinder& targets, Row unit) {
  return targets.nearest(world, unit, world.units.position(unit), std::nullopt, Side::enemies);
}

TargetChange choose_on_map(const World& world, const UnitFinder& targets, Row unit, Row old) {
  const UnitTable& units = world.units;
  const Fixed range = units.value(AttributeId::range)[unit];
  const bool closes = may_close_in(units, unit);
  // On its way round its friends it would otherwise turn from one enemy to the next as it passes them.
  const bool is_on_detour = old != no_row && world.map_tables->walkers.has(unit, WalkerFlag::bypassing);
  Row near = closes && !is_on_detour ? nearest_in_the_open(world, targets, unit) : no_row;
  if (near == no_row &&
      (!closes || is_on_detour || !spans_any_two(world, units.value(AttributeId::vision)[unit])))
    near = nearest_in_reach(world, targets, unit, std::min(range, units.value(AttributeId::vision)[unit]));
  if (near != no_row) return {unit, near};

  const Row attacker = last_attacker(world, unit);
  if (!closes) {
    const bool can_answer =
        attacker != no_row && reaches(world, unit, attacker, range) && sees(world, unit, attacker);
    return {unit, can_answer ? attacker : no_row, can_answer};
  }
  Row quarry = old != no_row ? old : attacker;
  if (quarry == no_row) quarry = nearest_anywhere(world, targets, unit);
  return {unit, quarry, quarry != no_row};
}

}  // namespace phalanx::sim
