#pragma once

#include "effects/combat.hpp"

namespace phalanx::sim {

/// Adds an action to the next wave, as a root or a reaction as its agency says. One whose target has
/// left is dropped.
void queue(Combat& combat, const Action& action);

/// Runs waves until no action is queued and nothing is raised.
void run_waves(Combat& combat);

}  // namespace phalanx::sim
