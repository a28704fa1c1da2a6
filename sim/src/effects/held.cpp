#include "effects/held.hpp"

#include "numbers/arithmetic.hpp"
#include "numbers/runs.hpp"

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

/// A form's own numbers stand in for the unit's bases.
Fixed base_in_form(const World& world, Row unit, UnitTypeId form, AttributeId attribute) {
  if (form != UnitTypeId::none) {
    for (const auto& [given, amount] : world.rules[form].overrides) {
      if (given == attribute) return amount;
    }
  }
  return world.units.base(attribute)[unit];
}

void take_form(Combat& combat, Row unit) {
  UnitTable& units = combat.units;
  const UnitId id = units.id[unit];
  const UnitTypeId form = combat.shape.form() != UnitTypeId::none ? combat.shape.form()
                                                                  : combat.roster.type[combat.roster_row(id)];
  if (form == units.type[unit]) return;
  units.type.set(unit, form);
  units.set(unit, UnitFlag::prop, combat.rules[form].is_prop);
  combat.drafts.transformed.push_back(id);
  combat.space.forget_places();
}

void take_side(Combat& combat, Row unit) {
  UnitTable& units = combat.units;
  const UnitId id = units.id[unit];
  Conversion side = combat.shape.conversion();
  // It comes from an instance's slots, and a snapshot may have anything in those.
  const Row seat = combat.seat_row(side.seat);
  if (!std::ranges::binary_search(combat.teams.id.cells(), number(side.team)) ||
      (side.seat != SeatId::none && (seat == no_row || combat.seats.team[seat] != side.team)))
    side = {units.team[unit], combat.roster.seat[combat.roster_row(id)]};
  units.set(unit, UnitFlag::defected, side.is_for_good && side.team != units.team[unit]);
  if (side.team == units.allegiance[unit] && side.seat == units.seat[unit]) return;
  units.allegiance.set(unit, side.team);
  units.seat.set(unit, side.seat);
  combat.drafts.converted.push_back(id);
  ++combat.lineup_edition;
  combat.space.forget_places();
}

/// The effect that does most to an attribute, taking a factor before a percentage and that before a sum.
EffectId most_to_blame(Combat& combat, Row unit, AttributeId attribute) {
  const std::vector<Adjustment> all = list_adjustments(combat, unit);
  const auto most = std::ranges::max_element(all, {}, [&](const Adjustment& each) {
    return std::tuple(each.attribute == attribute, each.layer, magnitude(each.amount.raw));
  });
  return most != all.end() ? most->effect : EffectId::none;
}

EffectId last_shield(const World& world, Row unit) {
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

Fixed time_remaining(const Combat& combat, InstanceRef instance) {
  if (instance.draft == no_row && instance.row == no_row) return Fixed::highest();
  if (instance.draft != no_row) {
    const InstanceDraft& draft = combat.drafts.all[instance.draft];
    if (draft.duration) return in_seconds_or_turns(combat, *draft.duration);
    if (draft.row == no_row) return Fixed::highest();
  }
  const EffectTable& effects = combat.effects;
  Duration left = combat.rules[effects.effect[instance.row]].duration;
  const std::int32_t now = combat.clock_for(left, combat.row_of(effects.holder[instance.row]));
  if (effects.has(instance.row, InstanceFlag::in_field)) return Fixed::highest();
  left.count = std::max(effects.ends_at[instance.row], now) - now;
  return in_seconds_or_turns(combat, left);
}

void rebuild_values(Combat& combat, Row unit) {
  UnitTable& units = combat.units;
  Shape& shape = combat.shape;
  shape.reset(combat.rules.attributes.size());
  for_each_hooked(
      combat, unit, Hook::shape, Attribution::new_root,
      [&](const Component& component, const Instance& instance) { component.shape(instance, shape); });

  const Fixed old_speed = units.value(AttributeId::attack_speed)[unit];
  for (std::size_t i = index(AttributeId::max_hp); i < combat.rules.attributes.size(); ++i) {
    const auto attribute = static_cast<AttributeId>(i);
    const AttributeDef& limits = combat.rules[attribute];
    const Fixed base = base_in_form(combat, unit, shape.form(), attribute);
    const Fixed least = attribute == AttributeId::vision ? least_vision(units, unit) : base;
    const Fixed value =
        std::clamp(shape.value(attribute, std::max(base, least), combat.work_left), limits.min, limits.max);
    if (magnitude(value.raw) == Fixed::max_raw && value != base && value != units.value(attribute)[unit])
      combat.count_refusal(Limit::amount, units.id[unit], most_to_blame(combat, unit, attribute));
    units.value(attribute).set(unit, value);
  }
  if (units.value(AttributeId::attack_speed)[unit] != old_speed) bank_windup(combat, unit, old_speed);
}

std::vector<Adjustment> list_adjustments(Combat& combat, Row unit) {
  std::vector<Adjustment> all;
  Shape shape;
  const auto shapes = [&](EffectId effect) { return combat.rules[effect].hooks.has(Hook::shape); };
  for_each_in_force(combat, unit, shapes, [&](Row row) {
    const EffectId effect = combat.effects.effect[row];
    for (const Part& part : combat.rules[effect].parts) {
      if (!part.hooks.has(Hook::shape)) continue;
      shape.reset(combat.rules.attributes.size());
      part.component->shape(held_instance(combat, row, Cause::reaction), shape);
      std::ranges::copy(shape.adjustments(effect, combat.effects.uid[row]), std::back_inserter(all));
    }
  });
  return all;
}

void recompute_attributes(Combat& combat, Row unit) {
  update_suppression(combat, unit);
  rebuild_values(combat, unit);
  combat.units.blocked.set(unit, combat.shape.blocked());
  if (combat.rules.transforms) take_form(combat, unit);
  if (combat.rules.converts) take_side(combat, unit);
  if (combat.shape.shield() == Fixed::highest() && combat.units.shield[unit] != Fixed::highest())
    combat.count_refusal(Limit::amount, combat.units.id[unit], last_shield(combat, unit));
  combat.units.shield.set(unit, combat.shape.shield());
}

void recompute_the_changed(Combat& combat) {
  sort_and_drop_repeats(combat.drafts.stale_at_commit);
  for (const UnitId id : combat.drafts.stale_at_commit) {
    if (const Row unit = combat.row_of(id); unit != no_row) recompute_attributes(combat, unit);
  }
}

void update_followers(Combat& combat, Row first) {
  const Lull lull(combat);
  for (Row unit = first; unit < combat.units.rows(); ++unit) {
    for_each_hooked(combat, unit, Hook::follow, Attribution::new_root,
                    [](const Component& component, Instance& instance) { component.follow(instance); });
  }
  combat.waves.next.clear();
}

}  // namespace phalanx::sim
