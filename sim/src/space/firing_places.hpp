#pragma once

#include "map/ways.hpp"
#include "space/space.hpp"

// Where a unit can hit an enemy from, if it cannot walk up to it. A walk's `stop` is the unit's reach.

namespace phalanx::sim {

bool can_hit_from(const World& world, const Walk& walk, Point place);

/// The nearest node of a region from which a unit can hit its target. It adds what it took to `work`.
std::optional<MapCell> find_firing_place(const World& world, const NavGrid& grid, const Walk& walk,
                                         Regions::Id region, std::int64_t& work);

/// The nearest enemy that a unit could hit from the node of a region that is nearest to that enemy, or
/// `no_row`.
Row nearest_to_get_at(const World& world, const UnitFinder& targets, const NavGrid& grid, const Walk& walk,
                      Regions::Id region);

}  // namespace phalanx::sim
