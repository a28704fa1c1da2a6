#pragma once

#include "world.hpp"

namespace phalanx::sim {

/// Adds an action to the next wave, as a root or a reaction as its agency says. One whose target has
/// left is dropped.
void queue(World& world, const Action& action);

/// Runs waves until no action is queued and nothing is raised.
void run_waves(World& world);

}  // namespace phalanx::sim
