#pragma once

#include "world.hpp"

namespace phalanx::sim {

/// Each unit keeps or picks a target, and then moves or strikes. Fills in destinations and strikes.
void steer(World& world);

/// Replaces what a unit was told to do.
void give_order(UnitTable& units, Row unit, Order order, UnitId target = UnitId::none, Point goal = {});

}  // namespace phalanx::sim
