#pragma once

#include "effects/selection.hpp"
#include "phalanx/sim/game_command.hpp"
#include "phases/intents.hpp"

namespace phalanx::sim {

/// Casts an ability if the unit can. With no `target`, the ability picks its own.
Verdict cast_ability(Combat& combat, Intents& intents, Actor& actor, const Command& command);

/// Whether a unit could cast an ability now, on a target of the ability's own choice.
bool could_cast(const Combat& combat, Row unit, AbilityId ability);
/// Whether it could on this target, if that were in range and in sight.
bool could_cast_if_near(const Combat& combat, Row unit, AbilityId ability, Row target);

/// Each unit that no command keeps busy casts its first automatic ability that it can.
void cast_automatically(Combat& combat, Intents& intents);

/// A unit about to act of its own accord or on a command.
inline Actor actor_for(Combat& combat, Row unit, Cause cause) {
  return {combat, {.holder = combat.units.id[unit], .credited = combat.units.id[unit], .cause = cause}};
}

/// What a cast is aimed at: a unit, or with `no_row` only a point.
struct Aim {
  Row unit = no_row;
  Point point;
};

inline bool is_casting(const World& world, Row unit) {
  return world.casts.rows() > 0 && world.casts.ability[unit] != AbilityId::none;
}

/// How a unit looks for an ability's targets.
SearchOptions search_for_cast(const World& world, Row caster, const AbilityDef& ability);

/// Releases it now, or after its cast time.
void begin_cast(Combat& combat, Intents& intents, Row caster, AbilityId ability, Aim aim);

/// Ends a unit's cast, if it has one.
void interrupt_cast(World& world, SteeringModes& modes, Row caster, Interruption why);

/// Interrupts the casts that cannot go on, and releases those that are due.
void advance_casts(Combat& combat, Intents& intents);

}  // namespace phalanx::sim
