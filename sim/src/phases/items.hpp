#pragma once

#include "phalanx/sim/game_command.hpp"
#include "phases/intents.hpp"

namespace phalanx::sim {

/// `kind` is consume, equip, unequip or drop.
Verdict use_item(Combat& combat, CommandResults& results, Actor& actor, CommandKind kind, ItemId item);

}  // namespace phalanx::sim
