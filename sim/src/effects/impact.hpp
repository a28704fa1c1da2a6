#pragma once

#include "effects/combat.hpp"

namespace phalanx::sim {

/// Takes a hit through its target's `evade` and `pre_damage` components and its type's formula.
void measure_hit(Combat& combat, Action& hit);

/// Lands the wave's measured damage, its healing and its adds on each unit's bases, and raises what
/// they cause.
void apply_impacts(Combat& combat);

/// At commit: gives what did not fit under a maximum to the units whose maximum has risen since.
void commit_overheals(Combat& combat);

/// Passes a heal through its target's `pre_heal` components.
void measure_heal(Combat& combat, Action& heal);

}  // namespace phalanx::sim
