#pragma once

#include "effects/combat.hpp"

namespace phalanx::sim {

/// Notes an occurrence, if any effect of the rules listens for its like.
inline void raise(Combat& combat, const RaisedSignal& raised) {
  if (combat.rules.hooks.has(raised.occurrence.signal) && raised.holder != no_row)
    combat.waves.raised.push_back(raised);
}

/// Lets each holder's components hear what was raised. Their actions join the next wave, and the windows
/// that they open or close move once all have heard.
void deliver_signals(Combat& combat);

}  // namespace phalanx::sim
