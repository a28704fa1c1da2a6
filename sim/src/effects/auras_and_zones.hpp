#pragma once

#include "effects/combat.hpp"

namespace phalanx::sim {

/// Applies the effects of auras and zones to the units that they have come to reach, and lets go of the
/// instances that none reaches any longer.
/// With `only`, which ascends, the other units are left as they are.
void update_auras_and_zones(Combat& combat, std::optional<std::span<const Row>> only = std::nullopt);

}  // namespace phalanx::sim
