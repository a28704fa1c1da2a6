#pragma once

#include <span>

#include "world/world.hpp"

// The spawns that come after tick 0. A battle has no set-up once it has begun, so they wait in its tables.

namespace phalanx::sim {

void keep_later_spawns(World& world, const Setup& setup, std::span<const SeatSetup> seats);

/// The spawns whose time has come, in file order. Each is then due again later, or gone.
List<Spawn> take_due_spawns(World& world);

/// These two also count the dead that are to rise.
bool has_spawns_to_come(const World& world, Team team);

/// Whether a team would get units if its turn began now.
bool has_spawn_for_its_turn(const World& world, Team team);

}  // namespace phalanx::sim
