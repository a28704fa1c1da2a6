#pragma once

#include "phalanx/sim/map.hpp"

/// Maps of floor and wall, which are the same on every run and machine.
namespace phalanx::bench {

/// Rooms 15 cells wide, with a door in four walls of five.
sim::TerrainMap rooms(int side);
sim::TerrainMap caves(int side);
/// Corridors three cells wide, with one way between any two places.
sim::TerrainMap maze(int side);
/// A fifth of the cells are wall, each by itself.
sim::TerrainMap scattered(int side);

/// 512 cells a side, with long walls between two clear ends and a sealed yard around `sealed_yard`.
sim::TerrainMap battlefield();
inline constexpr sim::MapCell sealed_yard{300, 256};

}  // namespace phalanx::bench
