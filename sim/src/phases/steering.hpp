#pragma once

#include "phases/intents.hpp"

namespace phalanx::sim {

/// Each unit keeps or picks a target, and then walks, strikes or both. It runs on many threads and writes no
/// table.
void plan_steering(const World& world, const SteeringModes& modes, Space& space,
                   std::vector<SteeringFindings>& findings);

/// Writes the planned targets, orders and wind-ups, and lists the attacks.
void write_steering(World& world, std::span<SteeringFindings> findings, std::vector<Attack>& attacks);

/// The unit that an effect forces a unit to fight, or `no_row`. Of several, the last applied counts.
Row forced_target(const World& world, Row unit);

/// Sets the target of each unit that is forced, has a selector for it or only casts, and notes that in
/// `modes`. It runs formulas, so it stays on one thread.
void choose_special_targets(Combat& combat, SteeringModes& modes);

}  // namespace phalanx::sim
