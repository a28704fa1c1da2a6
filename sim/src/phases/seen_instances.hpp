#pragma once

#include "effects/combat.hpp"

namespace phalanx::sim {

/// Gives each effect instance that a team sees for the first time its number in that team's view, and forgets
/// those that have gone.
void number_seen_instances(Combat& combat);

}  // namespace phalanx::sim
