#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "merge.hpp"
#include "phalanx/content/expectation.hpp"
#include "phalanx/content/scenario.hpp"
#include "phalanx/sim/keys.hpp"

namespace phalanx::content {

/// In the order of CommandKind.
inline constexpr std::array<std::string_view, sim::command_kind_names.size()> command_keys{
    "move",  "attack",  "stop", "cast", "consume", "equip",       "unequip",  "drop",     "end_turn",
    "apply", "command", "cast", "salt", "concede", "attack_move", "stand_in", "hand_back"};

/// Each reads its list, and gives it by tick.
std::vector<ScriptedCommand> read_script(const sim::Field& list, const sim::Catalog& catalog,
                                         std::span<const sim::SeatSetup> seats);
std::vector<Expectation> read_expectations(const sim::Field& list, const sim::Catalog& catalog);

sim::UnitId read_unit_id(const sim::Field& field);

/// Whether the rules, of which this is the document, could ever summon a unit.
bool can_summon(const sim::Rules& rules, const sim::Node& document);

/// All of a scenario but its name. After errors it must not be run.
Scenario compile_scenario(const Documents& documents, const sim::Registry& registry,
                          sim::Diagnostics& diagnostics);

/// Reads what players may do, from a table's `player_commands` and `deployment`.
void read_players(const sim::Node& document, Scenario& scenario, sim::Diagnostics& diagnostics);

/// Warns of zones that no unit can use, and of units that stand outside their team's zone.
void warn_of_misplaced_units(const Scenario& scenario, sim::Diagnostics& diagnostics);

/// Each reads a number, or a table with `min`, `max` or both. Amounts may be far larger than those of the
/// rules, since sums are.
Bounds read_amount_bounds(const sim::Field& field);
Bounds read_count_bounds(const sim::Field& field, std::int32_t most);

std::string spell_thousandths(std::int64_t thousandths);
/// "96.667", "{ min = 1, max = 2 }" or "{ max = 2 }".
std::string spell_bounds(const Bounds& bounds);

}  // namespace phalanx::content
