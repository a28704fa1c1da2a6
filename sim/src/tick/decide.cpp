#include "effects/fields.hpp"
#include "effects/pulses.hpp"
#include "tick/abilities.hpp"
#include "tick/casting.hpp"
#include "tick/phases.hpp"
#include "tick/projectiles.hpp"
#include "tick/signals.hpp"
#include "tick/steering.hpp"
#include "tick/targeting.hpp"

namespace phalanx::sim {
namespace {

// It comes last, so that a unit that is full and that nothing is about to touch can be passed over.
void regenerate(World& world, AttributeId resource, AttributeId rate) {
  const UnitTable& units = world.units;
  const Column<Fixed>& rates = units.value(rate);
  if (rates.is_all({})) return;
  List<bool> touched(world.pool);
  for (Row unit = 0, rows = units.rows(); unit < rows; ++unit) {
    if (rates[unit] == Fixed{}) continue;
    if (touched.empty()) {
      touched.resize(rows);
      for (const Action& action : world.intents.next_wave) touched[action.target] = true;
    }
    const bool full = units.base(resource)[unit] >= units.value(maximum_of(resource))[unit];
    if (full && rates[unit] > Fixed{} && !touched[unit]) continue;
    const Fixed share =
        rate_share(rates[unit], Duration::ticks(1), world.now().count, world.rules.catalog.tick_rate);
    actor_for(world, unit, Cause::pulse).add(units.id[unit], resource, share);
  }
}

// `before_attack` is heard first, so that a window that it opens counts for this attack.
void launch_strikes(World& world) {
  const UnitTable& units = world.units;
  for (const auto [attacker, target] : world.intents.strikes) {
    raise(world, {attacker, {Signal::before_attack, Cause::attack, units.id[target]}});
  }
  deliver_signals(world);

  for (const auto [attacker, target] : world.intents.strikes) {
    const UnitId source = units.id[attacker];
    const UnitId victim = units.id[target];
    const UnitDef& type = world.rules[units.type[attacker]];
    world.log({.kind = EventKind::attack, .cause = Cause::attack, .source = source, .target = victim});
    shoot(
        world,
        {source, victim, AbilityId::none, units.position(target), units.value(AttributeId::attack)[attacker]},
        type.projectile_speed);
    raise(world, {attacker, {Signal::after_attack, Cause::attack, victim}});
  }
}

}  // namespace

void follow_commands(World& world) {
  update_fields(world, world.intents.commanded);
  // In a turn nobody can answer in between, so an arrow flies on as it would between orders a tick apart.
  if (world.rules.catalog.turns) fly_projectiles(world);
  launch_strikes(world);
}

void decide(World& world) {
  advance_casts(world);
  if (!world.rules.catalog.turns) {
    cast_automatically(world);
    choose_special_targets(world);
    world.crowd.note_bodies(world);
    steer(world);
  }
  update_fields(world);
  pulse_by_tick(world);
  fly_projectiles(world);
  launch_strikes(world);
  regenerate(world, AttributeId::hp, AttributeId::hp_regen);
  regenerate(world, AttributeId::mana, AttributeId::mana_regen);
}

}  // namespace phalanx::sim
