#pragma once

#include "effects/combat.hpp"

namespace phalanx::sim {

// Who sees whom. None of these does anything without fog.

/// Call it once the teams are there, also after a restore.
void open_fog(Combat& combat);

/// At commit, before units move or leave: notes where teams saw them, and who they saw die.
void note_last_sight(Combat& combat);

/// As commit ends: works out what each team sees now, and has units forget the targets that it does not.
void commit_sight(Combat& combat);

}  // namespace phalanx::sim
