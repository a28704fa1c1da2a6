#pragma once

#include "effects/casts.hpp"
#include "effects/selection.hpp"
#include "phalanx/sim/game_command.hpp"
#include "phases/intents.hpp"

namespace phalanx::sim {

/// Casts an ability if the unit can. With no `target`, the ability picks its own.
Verdict cast_ability(Combat& combat, Intents& intents, Actor& actor, const Command& command);

/// What a cast would come to, for a unit that has paid nothing yet in this round. The first leaves out all
/// that depends on the aim.
Verdict check_caster(const Combat& combat, Row unit, AbilityId ability);
Verdict check_cast_on(const Combat& combat, Row unit, AbilityId ability, UnitId target);
Verdict check_cast_at(const Combat& combat, Row unit, AbilityId ability, Point point);

/// Whether a unit could cast an ability now, on a target of the ability's own choice.
inline bool could_cast(const Combat& combat, Row unit, AbilityId ability) {
  return check_cast_on(combat, unit, ability, UnitId::none) == Verdict::done;
}
/// Whether it could on this target, if that were in range and in sight.
bool could_cast_if_near(const Combat& combat, Row unit, AbilityId ability, Row target);

/// Each unit that no command keeps busy casts its first automatic ability that it can.
void cast_automatically(Combat& combat, Intents& intents);

/// A unit about to act of its own accord or on a command.
inline Actor actor_for(Combat& combat, Row unit, Cause cause) {
  return {combat, {.holder = combat.units.id[unit], .credited = combat.units.id[unit], .cause = cause}};
}

/// What a cast is aimed at: a unit or a corpse, or with none only a point.
struct Aim {
  UnitId unit = UnitId::none;
  Point point;
};

/// A unit's row of `cooldowns` for an ability, or `no_row` if its present form has no such ability.
Row cooldown_of(const World& world, Row unit, AbilityId ability);

inline bool aims_at_the_dead(const Rules& rules, const AbilityDef& ability) {
  return ability.target != SelectorId::none && rules[ability.target].picks_the_dead;
}

/// Gives back the charges whose time has come.
void recharge(World& world);

/// How a unit looks for an ability's targets.
SearchOptions search_for_cast(const World& world, Row caster, const AbilityDef& ability);

/// Releases it now, or after its cast time.
void begin_cast(Combat& combat, Intents& intents, Row caster, AbilityId ability, Aim aim);

/// Interrupts the casts that cannot go on, releases those that are due, and pulses the channels.
void advance_casts(Combat& combat, Intents& intents);

}  // namespace phalanx::sim
