#pragma once

#include "space/space.hpp"

namespace phalanx::sim {

/// Where a unit stands for a forced move. In a turn a move is instant, so it may have left its spot in this
/// round.
inline Point standing_place(const World& world, const Space& space, Row unit) {
  return world.rules.catalog.turns ? space.moves[unit] : world.units.position(unit);
}

/// Fills in a move's `x` and `y` from where its unit and its anchor stand, and gives its length. That is 0 if
/// it does not move the unit.
std::int64_t aim_forced_move(const World& world, const Space& space, ForcedMove& move, Fixed distance);

/// Sums each unit's forced moves into its destination, in place of its own walk.
void commit_forced_moves(World& world, Space& space);

}  // namespace phalanx::sim
