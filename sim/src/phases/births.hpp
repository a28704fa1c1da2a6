#pragma once

#include <span>

#include "effects/combat.hpp"

namespace phalanx::sim {

struct NewUnit {
  /// The spawn gives the unit's type, team and extras. Its formation is not read.
  const Spawn* spawn = nullptr;
  Point at;
};

/// Adds units with their passives in force, and leaves the combat indexed. They take ids and places in
/// the order given.
void give_birth(Combat& combat, std::span<const NewUnit> births);

/// Makes tick 0.
void deploy(Combat& combat, const Setup& setup);

/// Keeps hp, mana and ap within their maxima.
void clamp_resources(World& world, Row unit);

}  // namespace phalanx::sim
