#include "tick/abilities.hpp"

#include <algorithm>
#include <array>

#include "arithmetic.hpp"
#include "effects/drafts.hpp"
#include "tick/signals.hpp"

namespace phalanx::sim {
namespace {

Verdict check_caster(const World& world, const Actor& actor, Row unit, Row cooldown) {
  const AbilityDef& ability = world.rules[world.cooldowns.ability[cooldown]];
  if (world.units.is_blocked(unit, Control::act) || world.units.is_blocked(unit, Control::cast))
    return Verdict::blocked;
  if (world.cooldowns.ready_at[cooldown] > world.clock_for(ability.cooldown, unit))
    return Verdict::cooling_down;
  if (actor.left(AttributeId::mana) < ability.mana) return Verdict::not_enough_mana;
  if (actor.left(AttributeId::ap) < ability.ap) return Verdict::not_enough_ap;
  return Verdict::done;
}

// In a turn a move is instant, so the caster may have left the spot where the tick found it.
Row pick_target(World& world, Row unit, const AbilityDef& ability) {
  if (ability.aim == Aim::self) return unit;
  world.finder.index_all(world);
  return world.finder.nearest(world, unit, world.intents.destinations[unit], ability.range,
                              ability.aim == Aim::nearest_ally ? Side::allies : Side::enemies);
}

Verdict check_target(const World& world, Row unit, const AbilityDef& ability, Row target) {
  if (target == no_row) return Verdict::no_target;
  const bool allied = world.units.team[target] == world.units.team[unit];
  if (ability.aim == Aim::self ? target != unit : allied != (ability.aim == Aim::nearest_ally))
    return Verdict::wrong_target;
  const std::int64_t apart = distance_squared(world.intents.destinations[unit], world.units.position(target));
  return target != unit && ability.range && apart > squared(*ability.range) ? Verdict::out_of_range
                                                                            : Verdict::done;
}

void cast(World& world, Actor& actor, Row cooldown, Row target) {
  const UnitId caster = actor.holder().id();
  const Row unit = world.row_of(caster);
  const AbilityId id = world.cooldowns.ability[cooldown];
  const AbilityDef& ability = world.rules[id];
  const UnitId aimed_at = world.units.id[target];
  actor.pay(AttributeId::mana, ability.mana);
  actor.pay(AttributeId::ap, ability.ap);
  const Duration wait = scaled(ability.cooldown, world.units.value(AttributeId::cooldown_scale)[unit]);
  world.cooldowns.ready_at.set(cooldown, end_of(world, wait, unit));

  world.log({.kind = EventKind::cast,
             .cause = Cause::ability,
             .source = caster,
             .target = aimed_at,
             .subject = number(id)});
  raise(world, {unit, {Signal::cast, Cause::ability, aimed_at}});
  Context context(world, {caster, caster, Cause::ability});
  for (const EffectId effect : ability.effects) context.apply(aimed_at, effect);
}

void cast_first_possible(World& world, Row unit, Row first_cooldown, Row last_cooldown) {
  Actor actor = actor_for(world, unit, Cause::ability);
  for (const AbilityId id : world.rules[world.units.type[unit]].abilities) {
    Row cooldown = first_cooldown;
    while (cooldown < last_cooldown && world.cooldowns.ability[cooldown] != id) ++cooldown;
    if (cooldown == last_cooldown || !world.rules[id].automatic) continue;
    if (check_caster(world, actor, unit, cooldown) != Verdict::done) continue;
    if (const Row target = pick_target(world, unit, world.rules[id]); target != no_row) {
      cast(world, actor, cooldown, target);
      return;
    }
  }
}

}  // namespace

Fixed Actor::left(AttributeId attribute) const {
  Fixed amount = holder().base(attribute);
  for (const auto& [paid_from, cost] : paid_) {
    if (paid_from == attribute) amount -= cost;
  }
  return amount;
}

void Actor::pay(AttributeId attribute, Fixed cost) {
  if (cost == Fixed{}) return;
  paid_.emplace_back(attribute, cost);
  add(holder().id(), attribute, -cost);
}

std::uint32_t Actor::blocked() const { return world().units.blocked[world().row_of(holder().id())]; }

Verdict cast_ability(World& world, Actor& actor, AbilityId ability, UnitId target) {
  const UnitId caster = actor.holder().id();
  const Row unit = world.row_of(caster);
  const auto [cooldown, end] = world.cooldowns.table().find_rows(std::array{number(caster), number(ability)});
  if (cooldown == end) return Verdict::no_such_ability;
  if (const Verdict verdict = check_caster(world, actor, unit, cooldown); verdict != Verdict::done)
    return verdict;

  const Row aimed_at =
      target == UnitId::none ? pick_target(world, unit, world.rules[ability]) : world.row_of(target);
  const Verdict verdict = check_target(world, unit, world.rules[ability], aimed_at);
  if (verdict == Verdict::done) cast(world, actor, cooldown, aimed_at);
  return verdict;
}

void cast_automatically(World& world) {
  const CooldownTable& cooldowns = world.cooldowns;
  for (Row first = 0, last = 0; first < cooldowns.rows(); first = last) {
    while (last < cooldowns.rows() && cooldowns.unit[last] == cooldowns.unit[first]) ++last;
    const Row unit = world.row_of(cooldowns.unit[first]);
    const Order order = world.units.order[unit];
    if (order == Order::move || (order == Order::attack && world.row_of(world.units.target[unit]) != no_row))
      continue;
    if (!std::ranges::binary_search(world.intents.busy_casters, unit))
      cast_first_possible(world, unit, first, last);
  }
}

}  // namespace phalanx::sim
