#pragma once

#include "phalanx/content/scenario.hpp"

namespace phalanx::content {

/// Reads what players may do, from a table's `player_commands` and `deployment`.
void read_players(const sim::Node& document, Scenario& scenario, sim::Diagnostics& diagnostics);

/// Warns of zones that no unit can use, and of units that stand outside their team's zone.
void warn_of_misplaced_units(const Scenario& scenario, sim::Diagnostics& diagnostics);

}  // namespace phalanx::content
