#pragma once

#include "phases/intents.hpp"

// Targets that are not simply the nearest enemy.
namespace phalanx::sim {

/// The enemy that an effect forces a unit to fight, or `no_row`. Of several, the last applied counts.
Row forced_target(const World& world, Row unit);

/// Sets the target of each unit that is forced, has a selector for it or only casts, and notes that in
/// `modes`. It runs formulas, so it stays on one thread.
void choose_special_targets(Combat& combat, SteeringModes& modes);

}  // namespace phalanx::sim
