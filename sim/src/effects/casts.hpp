#pragma once

#include "effects/combat.hpp"

namespace phalanx::sim {

// What actions can do to a unit's casts and cooldowns.

inline bool is_casting(const World& world, Row unit) {
  return world.casts.rows() > 0 && world.casts.ability[unit] != AbilityId::none;
}

inline bool is_channelling(const World& world, Row unit) {
  return is_casting(world, unit) && world.casts.next_pulse_at[unit] != 0;
}

void clear_cast(World& world, Row caster);

/// Ends a unit's cast, if it has one, and raises `interrupted`.
void interrupt_cast(Combat& combat, Row caster, Interruption why, UnitId by = UnitId::none,
                    std::int32_t root = Attribution::new_root);

void change_cooldowns(Combat& combat, const Action& action);

}  // namespace phalanx::sim
