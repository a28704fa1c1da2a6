#pragma once

#include "phalanx/sim/game_command.hpp"
#include "phases/intents.hpp"

namespace phalanx::sim {

/// Casts an ability if the unit can. With no `target`, the ability picks its own.
Verdict cast_ability(Combat& combat, Intents& intents, Actor& actor, const Command& command);

/// Each unit that no command keeps busy casts its first automatic ability that it can.
void cast_automatically(Combat& combat, Intents& intents);

/// A unit about to act of its own accord or on a command.
inline Actor actor_for(Combat& combat, Row unit, Cause cause) {
  return {combat, {.holder = combat.units.id[unit], .credited = combat.units.id[unit], .cause = cause}};
}

}  // namespace phalanx::sim
