#pragma once

#include <cstdint>
#include <string>

namespace phalanx::testing {

/// What one match under fog has left behind.
struct SecretMatch {
  /// Every byte that the player and a spectator of team 1 were sent, on all their connections.
  std::string stream;
  std::string recording;
};

/// Plays a random match of 60 ticks on the real server. `open` decides all that team 1 sees and does, and
/// `secret` all the rest: the other teams' numbers, ids, seeds, orders, effects and changes to the terrain.
SecretMatch play_secret_match(std::uint64_t open, std::uint64_t secret);

}  // namespace phalanx::testing
