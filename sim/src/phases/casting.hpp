#pragma once

#include "effects/selection.hpp"
#include "phases/intents.hpp"

// A cast from the moment that it is paid for.
namespace phalanx::sim {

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
