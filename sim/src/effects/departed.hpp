#pragma once

#include <optional>

#include "effects/combat.hpp"

// Reading a unit by its id, whether it lives or has departed. Any other reads as 0.

namespace phalanx::sim {

/// A unit's row of `departed`, or `no_row`.
Row departed_row(const World& world, UnitId unit);

std::optional<Point> last_position(const World& world, UnitId unit);
/// The same, but for a move that the unit has made in this round of a turn.
std::optional<Point> place_in_this_round(const Combat& combat, UnitId unit);
/// The type whose form it has. The unit must not be none.
UnitTypeId present_type(const World& world, UnitId unit);
/// What the computer takes a secret attribute to be: what a unit of that type is born with.
Fixed presumed_value(const Combat& combat, UnitId unit, AttributeId attribute);
/// A base and a value are read less what the components that are running have spent.
Fixed base_of(const Combat& combat, UnitId unit, AttributeId attribute);
Fixed value_of(const Combat& combat, UnitId unit, AttributeId attribute);

/// At commit, before the dead leave: keeps those that anything refers to, and forgets the
/// departed that nothing does.
void keep_the_departed(Combat& combat);

}  // namespace phalanx::sim
