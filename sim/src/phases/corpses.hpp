#pragma once

#include "effects/combat.hpp"

namespace phalanx::sim {

// The dead that can still come back.

/// At commit, while the dead have their rows: lays out their corpses, notes who is to rise, and clears away
/// the corpses whose time is up. Gives the units that are gone for good.
List<UnitId> commit_corpses(Combat& combat);

struct Rising {
  UnitId unit = UnitId::none;
  Point at;
};

/// Those whose time has come, by id.
List<Rising> due_to_rise(const World& world);

/// Puts them back among the living under their own ids, and leaves the combat indexed.
void raise_the_dead(Combat& combat, std::span<const Rising> risings);

bool has_dead_to_rise(const World& world, Team team);

/// Whether one of a team's units would rise if its turn began now.
bool has_dead_for_its_turn(const World& world, Team team);

}  // namespace phalanx::sim
