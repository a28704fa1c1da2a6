#pragma once

#include "phases/intents.hpp"

// Whom a unit goes for by itself on a map. The way to an enemy often leads out of sight of it, and away from
// it, so a unit keeps after one until it comes upon another that it can hit or walk straight at. All of these
// may run on many threads.

namespace phalanx::sim {

/// Whether a unit has any reason to look for a better target than the one that it has.
bool is_going_round(const World& world, Row unit);

/// Whether a unit no longer has its target in plain sight. One that can walk learns of that from its way.
bool has_lost_sight(const World& world, Row unit, Row target);

/// Whether it is a unit's tick to look. In a large battle they take turns.
bool looks_for_nearer(const World& world, Row unit);

/// The nearest enemy in a unit's vision that it sees and could walk straight at, or `no_row`.
Row nearest_in_the_open(const World& world, const UnitFinder& targets, Row unit, Row left_out = no_row);

Row nearest_anywhere(const World& world, const UnitFinder& targets, Row unit);

/// The target of a unit that has none in plain sight. `old` is the enemy that it was after, or `no_row`.
TargetChange choose_on_map(const World& world, const UnitFinder& targets, Row unit, Row old);

}  // namespace phalanx::sim
