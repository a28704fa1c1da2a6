#pragma once

#include "space/space.hpp"

// Who gets which cell when a round ends.

namespace phalanx::sim {

/// The stride that takes a unit onto a cell.
inline Fixed stride_to(const World& world, const Mover& mover, MapCell cell) {
  return std::max(world.board->cell_size * world.board->cost(world.board->at(cell), mover), Fixed{1});
}

/// Grants this round's `cell_moves`. Of friends that want one cell the first in place gets it, and of enemies
/// none does.
void commit_cell_moves(World& world, Space& space);

}  // namespace phalanx::sim
