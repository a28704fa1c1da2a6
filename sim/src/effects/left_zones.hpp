#pragma once

#include "effects/combat.hpp"

namespace phalanx::sim {

/// Drops the zones whose time is up, and adds those that this round's actions have left.
void commit_zones(Combat& combat);

}  // namespace phalanx::sim
