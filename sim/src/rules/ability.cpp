#include <array>

#include "rules/compilation.hpp"

namespace phalanx::sim {

namespace {

void read_flight(Keys& keys, AbilityDef& ability) {
  static constexpr std::array<std::string_view, 2> flight_names{"homing", "straight"};
  const Field flight = keys.optional(
      "flight",
      "With `straight`, the projectile flies toward the spot and lands on the first body that it meets.");
  const Field width = keys.optional("width", "How wide a straight projectile is; 0 by default.");
  const Field pierce =
      keys.optional("pierce", "How many bodies a straight projectile passes through, or `true` for all.");
  ability.flies_straight = flight.choice(flight_names, 0) == 1;
  ability.width = width.size();
  if (!pierce.is(Node::Kind::flag)) {
    ability.pierces = pierce.integer(0, limits::max_value, 0);
  } else if (pierce.flag()) {
    ability.pierces = limits::max_value;
  }
  for (const Field& field : {width, pierce}) {
    if (field && !ability.flies_straight) field.error(R"(goes only with flight = "straight")");
  }
  if (ability.flies_straight && (ability.projectile_speed == Fixed{} || !ability.range))
    keys.error("flies straight, so it needs a 'projectile_speed' and a 'range'");
}

void read_aim(Compilation& compilation, Keys& keys, AbilityDef& ability) {
  const Field target =
      keys.optional("target", "Whom it is cast on: `self`, which is the default, a selector, or `point`.");
  target.suggest(std::array<std::string_view, 2>{"self", "point"});
  const std::string word = target.is(Node::Kind::text) ? target.text() : "";
  ability.aims_at_point =
      keys.optional("at_point",
                    "Whether it is aimed at a spot: a command's `at`, or else where its target stands.")
          .flag() ||
      word == "point" || ability.flies_straight;
  if (word == "point" || (!target && ability.aims_at_point)) {
    ability.target = SelectorId::nearest_enemy;
  } else if (word != "self") {
    ability.target = compilation.selector(target, {});
  }
  const Selector* aimed = ability.target != SelectorId::none ? &compilation.rules[ability.target] : nullptr;
  if (ability.flies_straight && (word == "self" || (aimed != nullptr && aimed->picks_the_dead)))
    target.error("must pick the living units that a straight projectile can hit");
  const Side side = aimed != nullptr ? aimed->side : Side::enemies;
  const Field area = keys.optional(
      "area",
      "A radius or a selector around the target or the spot. The units in it get the effects instead.");
  if (area.is(Node::Kind::integer) || area.is(Node::Kind::decimal)) {
    ability.area = compilation.add_selector({.side = side, .within = Formula::constant(area.size())});
  } else {
    ability.area = compilation.selector(area, {.other = true}, side);
  }
  if (ability.area != SelectorId::none && compilation.rules[ability.area].picks_the_dead)
    area.error(
        "cannot pick the dead, since a corpse holds no effects; give the selector to an action in 'do'");
  if (ability.aims_at_point && !area && !ability.flies_straight &&
      (!ability.actions || !ability.effects.empty()))
    keys.error(ability.actions ? "is aimed at a point, so it needs an 'area' for its 'effects'"
                               : "is aimed at a point, so it needs an 'area' or a 'do'");
}

void read_charges(Compilation& compilation, Keys& keys, AbilityDef& ability) {
  const Field charges = keys.optional("charges", "How many casts it stores.");
  const Field recharge = charges ? keys.required("recharge")
                                 : keys.optional("recharge", "How long each charge takes to come back.");
  ability.charges = charges.integer(1, limits::max_charges, 0);
  ability.recharge = compilation.duration(recharge, Duration::permanent());
  if (recharge && !charges) recharge.error("goes only with 'charges'");
  if (ability.recharge == Duration{}) recharge.error("cannot be instant");
  if (charges) compilation.rules.has_charges = true;
}

void read_timing(Compilation& compilation, Keys& keys, AbilityDef& ability) {
  const Field cast_time = keys.optional("cast_time", "How long the cast takes.");
  const Field channel = keys.optional("channel", "How long it goes on after it is released.");
  const Field every = channel ? keys.required("every") : keys.optional("every", "How often a channel lands.");
  ability.cast_time = compilation.duration(cast_time, {});
  if (ability.cast_time == Duration::permanent()) cast_time.error("cannot be permanent");
  if (channel) {
    ability.channel = compilation.interval(channel, Duration::ticks(1));
    ability.pulse = compilation.interval(every, ability.channel);
    if (ability.pulse.in_turns() != ability.channel.in_turns())
      every.error("and 'channel' must both be in turns, or neither");
  } else if (every) {
    every.error("goes only with 'channel'");
  }
  if (ability.takes_time()) compilation.rules.has_cast_times = true;
}

}  // namespace

AbilityDef read_ability(Compilation& compilation, Keys& keys) {
  AbilityDef ability{
      .condition = compile_formula(
          compilation, keys.optional("if", "A formula that must hold for any cast. `other` is the target."),
          {.other = true}),
      .projectile_speed = keys.optional("projectile_speed",
                                        "With one, the effects travel as a projectile, this far a second.")
                              .size(),
      .mana = keys.optional("mana", "Its cost in mana.").size(),
      .ap = keys.optional("ap", "Its cost in action points.").size(),
      .cooldown = compilation.duration(
          keys.optional("cooldown", "The time between two casts. `permanent` allows one cast a battle."), {}),
      .automatic = keys.optional("auto", "With `false`, it is cast only on command.").flag(true),
      .effects = keys.optional("effects", "The effects that it applies to each target.")
                     .ids_in<EffectId>(compilation.rules.catalog.effects),
  };
  if (const Field range = keys.optional("range", "How far away the target may be; no limit by default."))
    ability.range = range.size();
  EffectDef own;
  if (const Field actions = keys.optional("do", "Actions that the caster does where it lands.")) {
    ComponentSetup setup(compilation, actions, keys, own);
    ability.actions = read_own_actions(setup, actions);
    ability.prospects = std::move(own.prospects);
  }
  read_flight(keys, ability);
  read_aim(compilation, keys, ability);
  read_charges(compilation, keys, ability);
  read_timing(compilation, keys, ability);
  ability.computer =
      read_preference(compilation, keys.optional("computer", "Tunes when the computer casts it."));

  ability.needs_near = ability.target != SelectorId::none ? ability.target : ability.area;
  for (const EffectId effect : ability.effects) {
    if (ability.needs_near == SelectorId::none) ability.needs_near = compilation.rules[effect].surroundings;
  }
  if (ability.needs_near == SelectorId::none) ability.needs_near = own.surroundings;
  return ability;
}

}  // namespace phalanx::sim
