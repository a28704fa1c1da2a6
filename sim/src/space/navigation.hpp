#pragma once

#include "space/space.hpp"

namespace phalanx::sim {

/// On a map, turns this tick's walks toward their goals into steps along routes. It writes the map's tables
/// and the units' flags, and the target of a unit that cannot get at its own. It gives the units that have
/// carried out an order to move.
List<Row> navigate(World& world, Space& space);

}  // namespace phalanx::sim
