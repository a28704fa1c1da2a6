#include "effects/held.hpp"

#include "arithmetic.hpp"
#include "effects/suppression.hpp"
#include "runs.hpp"

namespace phalanx::sim {
namespace {

Fixed in_seconds_or_turns(const World& world, Duration left) {
  if (left.unit == Duration::Unit::permanent) return Fixed::highest();
  if (left.in_turns()) return Fixed::whole(left.count);
  return Fixed::thousandths(
      divide_down(std::int64_t{left.count} * Fixed::scale, world.rules.catalog.tick_rate));
}

/// `range` comes before `vision` among the attributes, so it is up to date when this is asked.
Fixed least_vision(const UnitTable& units, Row unit) {
  return units.has(unit, UnitFlag::vision_is_set) ? Fixed{} : units.value(AttributeId::range)[unit];
}

/// The effect that does most to an attribute, taking a factor before a percentage and that before a sum.
EffectId most_to_blame(World& world, Row unit, AttributeId attribute) {
  const std::vector<Adjustment> all = list_adjustments(world, unit);
  const auto most = std::ranges::max_element(all, {}, [&](const Adjustment& each) {
    return std::tuple(each.attribute == attribute, each.layer, magnitude(each.amount.raw));
  });
  return most != all.end() ? most->effect : EffectId::none;
}

EffectId last_shield(World& world, Row unit) {
  EffectId last = EffectId::none;
  for_each_in_force(
      world, unit, [&](EffectId effect) { return !world.rules[effect].shields.empty(); },
      [&](Row row) { last = world.effects.effect[row]; });
  return last;
}

// The progress made so far was made at the old speed.
void bank_windup(World& world, Row unit, Fixed old_speed) {
  UnitTable& units = world.units;
  const std::int64_t progress = old_speed.wide() * (world.now() - units.windup_tick[unit]);
  units.windup.set(unit, Fixed::thousandths(std::max<std::int64_t>(0, units.windup[unit].wide() - progress)));
  units.windup_tick.set(unit, world.now());
}

}  // namespace

Fixed time_remaining(const World& world, InstanceRef instance) {
  if (instance.draft == no_row && instance.row == no_row) return Fixed::highest();
  if (instance.draft != no_row) {
    const Draft& draft = world.intents.drafts[instance.draft];
    if (draft.duration) return in_seconds_or_turns(world, *draft.duration);
    if (draft.row == no_row) return Fixed::highest();
  }
  const EffectTable& effects = world.effects;
  Duration left = world.rules[effects.effect[instance.row]].duration;
  const std::int32_t now = world.clock_for(left, world.row_of(effects.holder[instance.row]));
  if (effects.has(instance.row, InstanceFlag::in_field)) return Fixed::highest();
  left.count = std::max(effects.ends_at[instance.row], now) - now;
  return in_seconds_or_turns(world, left);
}

void rebuild_values(World& world, Row unit) {
  UnitTable& units = world.units;
  Shape& shape = world.shape;
  shape.reset(world.rules.attributes.size());
  for_each_hooked(
      world, unit, Hook::shape, Agency::new_root,
      [&](const Component& component, const Instance& instance) { component.shape(instance, shape); });

  const Fixed old_speed = units.value(AttributeId::attack_speed)[unit];
  for (std::size_t i = index(AttributeId::max_hp); i < world.rules.attributes.size(); ++i) {
    const auto attribute = static_cast<AttributeId>(i);
    const AttributeDef& limits = world.rules[attribute];
    const Fixed base = units.base(attribute)[unit];
    const Fixed least = attribute == AttributeId::vision ? least_vision(units, unit) : base;
    const Fixed value =
        std::clamp(shape.value(attribute, std::max(base, least), world.work_left), limits.min, limits.max);
    if (magnitude(value.raw) == Fixed::max_raw && value != base && value != units.value(attribute)[unit])
      world.count_refusal(Limit::amount, units.id[unit], most_to_blame(world, unit, attribute));
    units.value(attribute).set(unit, value);
  }
  if (units.value(AttributeId::attack_speed)[unit] != old_speed) bank_windup(world, unit, old_speed);
}

std::vector<Adjustment> list_adjustments(World& world, Row unit) {
  std::vector<Adjustment> all;
  Shape shape;
  const auto shapes = [&](EffectId effect) { return world.rules[effect].hooks.has(Hook::shape); };
  for_each_in_force(world, unit, shapes, [&](Row row) {
    const EffectId effect = world.effects.effect[row];
    for (const Part& part : world.rules[effect].parts) {
      if (!part.hooks.has(Hook::shape)) continue;
      shape.reset(world.rules.attributes.size());
      part.component->shape(held_instance(world, row, Cause::reaction), shape);
      std::ranges::copy(shape.adjustments(effect, world.effects.uid[row]), std::back_inserter(all));
    }
  });
  return all;
}

void reshape(World& world, Row unit) {
  update_suppression(world, unit);
  rebuild_values(world, unit);
  world.units.blocked.set(unit, world.shape.blocked());
  if (world.shape.shield() == Fixed::highest() && world.units.shield[unit] != Fixed::highest())
    world.count_refusal(Limit::amount, world.units.id[unit], last_shield(world, unit));
  world.units.shield.set(unit, world.shape.shield());
}

void reshape_the_changed(World& world) {
  sort_and_drop_repeats(world.intents.reshape_at_commit);
  for (const UnitId id : world.intents.reshape_at_commit) {
    if (const Row unit = world.row_of(id); unit != no_row) reshape(world, unit);
  }
}

void follow_the_battle(World& world, Row first) {
  for (Row unit = first; unit < world.units.rows(); ++unit) {
    for_each_hooked(world, unit, Hook::follow, Agency::new_root,
                    [](const Component& component, Instance& instance) { component.follow(instance); });
  }
  world.intents.next_wave.clear();
}

}  // namespace phalanx::sim
