#pragma once

#include "phalanx/sim/game_command.hpp"
#include "world.hpp"

namespace phalanx::sim {

/// `kind` is consume, equip, unequip or drop.
Verdict use_item(World& world, Actor& actor, CommandKind kind, ItemId item);

}  // namespace phalanx::sim
