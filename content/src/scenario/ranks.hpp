#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "scenario/site.hpp"

namespace phalanx::content {

/// An army in the order in which it takes its places: from the front, and each rank from its middle.
struct LineUp {
  std::vector<StartingUnit> units;
  /// How many of them belong in front. The rest begin a new rank.
  std::size_t in_front = 0;
};

/// Each unit's place, in ranks from the side of the zone that is toward `enemy`. Empty if there is no room.
std::vector<sim::Point> form_ranks(const LineUp& army, DeploymentSite& site, sim::Point enemy,
                                   std::int32_t facing);

}  // namespace phalanx::content
