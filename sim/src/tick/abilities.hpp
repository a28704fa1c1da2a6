#pragma once

#include "phalanx/sim/game_command.hpp"
#include "world.hpp"

namespace phalanx::sim {

/// Casts an ability if the unit can. With no `target`, the ability picks its own.
Verdict cast_ability(World& world, Actor& actor, const Command& command);

/// Each unit that no command keeps busy casts its first automatic ability that it can.
void cast_automatically(World& world);

/// A unit about to act of its own accord or on a command.
inline Actor actor_for(World& world, Row unit, Cause cause) {
  return {world, {.holder = world.units.id[unit], .credited = world.units.id[unit], .cause = cause}};
}

}  // namespace phalanx::sim
