#pragma once

#include "effects/combat.hpp"

namespace phalanx::sim {

/// Drops the rows of `sightings` and of `roster` that are too many to keep. It runs before a tick, so the
/// state that the tick leaves lists every unit that its events name.
void forget_the_dead(Combat& combat);

}  // namespace phalanx::sim
