#pragma once

#include "phases/intents.hpp"

// The computer's thinking for one unit.

namespace phalanx::sim {

/// Lists the unit's next command of this turn. False if it has nothing more to do.
bool play_in_turn(Combat& combat, Row unit, UnitCommands& commands);

/// Lists whatever would do better than what the unit does by itself.
void play_in_real_time(Combat& combat, Row unit, UnitCommands& commands);

}  // namespace phalanx::sim
