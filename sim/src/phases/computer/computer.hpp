#pragma once

#include "phases/intents.hpp"

namespace phalanx::sim {

/// Lists the commands of the seats that the computer plays and, in turns, of the units that no seat does. It
/// reads the state as the last tick left it.
void let_the_computer_play(Combat& combat, UnitCommands& commands);

/// Keeps the computer from giving a refused command again and again in a turn.
void note_refusal(World& world, Row unit, Verdict verdict);

}  // namespace phalanx::sim
