#pragma once

#include "effects/combat.hpp"

namespace phalanx::sim {

/// Whether the battle would end now even if there were time left.
bool is_decided(const Combat& combat);
/// Ends the battle if it is decided, out of time or overloaded.
void judge_outcome(Combat& combat);

}  // namespace phalanx::sim
