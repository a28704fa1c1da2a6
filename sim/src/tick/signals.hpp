#pragma once

#include "world.hpp"

namespace phalanx::sim {

/// Notes an occurrence, if any effect of the rules listens for its like.
inline void raise(World& world, const Raised& raised) {
  if (world.rules.hooks.has(raised.occurrence.signal) && raised.holder != no_row)
    world.intents.raised.push_back(raised);
}

/// Lets each holder's components hear what was raised. Their actions join the next wave, and the windows
/// that they open or close move once all have heard.
void deliver_signals(World& world);

}  // namespace phalanx::sim
