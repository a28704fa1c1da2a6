#pragma once

#include "world.hpp"

namespace phalanx::sim {

/// An attack's hit and its `on_hit` effects, or an ability's effects, arrive. Their source may have left.
void deliver_shot(World& world, const Shot& shot);

/// Delivers the shot now, or sends it off as a projectile if `speed` is not 0.
void shoot(World& world, const Shot& shot, Fixed speed);

/// Moves each projectile toward its target, and delivers those that get there.
void fly_projectiles(World& world);

/// Drops the spent projectiles, and adds this tick's.
void land_projectiles(World& world);

}  // namespace phalanx::sim
