#pragma once

#include <span>

#include "world.hpp"

namespace phalanx::sim {

struct Birth {
  /// Its type, team and what it has beyond the type; not its formation.
  const Spawn* spawn = nullptr;
  Point at;
};

/// Adds units with their passives in force, and leaves the world indexed. They take ids and places in
/// the order given.
void give_birth(World& world, std::span<const Birth> births);

/// Makes tick 0.
void deploy(World& world, const Setup& setup);

/// Keeps hp, mana and ap within their maxima.
void clamp_resources(World& world, Row unit);

}  // namespace phalanx::sim
