#pragma once

#include "phases/intents.hpp"

// Whose turn it is: a team's, or by initiative one unit's.

namespace phalanx::sim {

inline bool has_the_turn(const World& world, Row unit) {
  return world.by_initiative() ? world.units.id[unit] == world.clock.active_unit[0]
                               : world.units.allegiance[unit] == world.clock.active_team[0];
}

/// The rows, in source order, of the units that have the turn.
List<Row> units_in_turn(const World& world);

/// How many of its turns a team has finished, or by initiative how many rounds are over.
std::int32_t turns_played(const World& world, Row team);

void begin_first_turn(Combat& combat);

/// Whether the turn has been ended by all who play in it, or has run out of time or of units.
bool is_turn_over(const World& world, const CommandResults& commands);

void pass_the_turn(Combat& combat);

}  // namespace phalanx::sim
