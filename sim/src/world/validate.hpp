#pragma once

#include "world/world.hpp"

namespace phalanx::sim {

/// Whether a state from outside is one that a battle can go on from with no bad index, overflow or
/// division by zero. It does not judge whether play could have led there; the hash does that.
Result<> validate(const World& world);

}  // namespace phalanx::sim
