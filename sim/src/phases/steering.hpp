#pragma once

#include "phases/intents.hpp"

namespace phalanx::sim {

/// Each unit keeps or picks a target, and then walks, strikes or both. It runs on many threads and writes no
/// table.
void plan_steering(const World& world, const SteeringModes& modes, Space& space,
                   std::vector<SteeringFindings>& findings);

/// Writes the planned targets, orders and wind-ups, and lists the attacks.
void write_steering(World& world, std::span<SteeringFindings> findings, std::vector<Attack>& attacks);

}  // namespace phalanx::sim
