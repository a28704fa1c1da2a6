#pragma once

#include <vector>

#include "phalanx/sim/battle.hpp"
#include "phalanx/sim/map.hpp"

// What is true of a map, worked out the slow and plain way, with nothing of the engine's own geometry.

namespace phalanx::sim::testing {

/// The map with the battle's changes on it.
TerrainMap map_now(const Battle& battle);

/// How far a point is from the nearest cell that stops a unit, in thousandths, or a few cells if it is
/// further.
double room_at(const TerrainMap& map, Point point, TerrainSet crosses);

/// By cell: the cost of the cheapest way to it, in cells, or infinity. A diagonal counts for `diagonal`, and
/// none is taken if that is 0.
std::vector<double> costs_from(const TerrainMap& map, MapCell start, double diagonal);

}  // namespace phalanx::sim::testing
