#pragma once

#include "effects/combat.hpp"

namespace phalanx::sim {

/// At commit: fits out the units that have taken another form, and has those that have changed sides, and
/// those that were after them, start afresh.
void commit_forms_and_sides(Combat& combat);

}  // namespace phalanx::sim
