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

// The progress made so far was made at the old speed.
void bank_windup(World& world, Row unit, Fixed old_speed) {
  UnitTable& units = world.units;
  const std::int64_t progress = old_speed.wide() * (world.now() - units.windup_tick[unit]);
  units.windup.set(unit, Fixed::thousandths(std::max<std::int64_t>(0, units.windup[unit].wide() - progress)));
  units.windup_tick.set(unit, world.now());
}

}  // namespace

Fixed time_remaining(const World& world, InstanceRef instance) {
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
    const Fixed value = shape.value(attribute, units.base(attribute)[unit], world.work_left);
    units.value(attribute).set(unit, std::clamp(value, limits.min, limits.max));
  }
  if (units.value(AttributeId::attack_speed)[unit] != old_speed) bank_windup(world, unit, old_speed);
}

std::vector<Adjustment> list_adjustments(World& world, Row unit) {
  std::vector<Adjustment> all;
  const auto shapes = [&](EffectId effect) { return world.rules[effect].hooks.has(Hook::shape); };
  for_each_in_force(world, unit, shapes, [&](Row row) {
    const EffectId effect = world.effects.effect[row];
    for (const Part& part : world.rules[effect].parts) {
      if (!part.hooks.has(Hook::shape)) continue;
      world.shape.reset(world.rules.attributes.size());
      part.component->shape(held_instance(world, row, Cause::reaction), world.shape);
      std::ranges::copy(world.shape.adjustments(effect, world.effects.uid[row]), std::back_inserter(all));
    }
  });
  return all;
}

void reshape(World& world, Row unit) {
  update_suppression(world, unit);
  rebuild_values(world, unit);
  world.units.blocked.set(unit, world.shape.blocked());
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
