#pragma once

#include "phases/intents.hpp"

namespace phalanx::sim {

/// An attack's hit and its `on_hit` effects, or an ability's effects, arrive. Their source may have left.
void deliver_shot(Combat& combat, const Shot& shot);

/// Delivers the shot now, or sends it off as a projectile if `speed` is not 0.
void shoot(Combat& combat, ProjectileChanges& projectile_changes, const Shot& shot, Fixed speed);

/// Moves each projectile toward its target, and delivers those that get there.
void fly_projectiles(Combat& combat, ProjectileChanges& projectile_changes);

/// Drops the spent projectiles, and adds this tick's.
void commit_projectiles(World& world, const Moves& moves, ProjectileChanges& projectile_changes);

}  // namespace phalanx::sim
