#pragma once

#include <vector>

#include "merge.hpp"
#include "phalanx/content/scenario.hpp"
#include "phalanx/sim/keys.hpp"

namespace phalanx::content {

/// In the order of CommandKind.
inline constexpr std::array<std::string_view, sim::command_kind_names.size()> command_keys{
    "move", "attack",   "stop",  "cast",    "consume", "equip", "unequip",
    "drop", "end_turn", "apply", "command", "cast",    "salt"};

/// Each reads its list, and gives it by tick.
std::vector<ScriptedCommand> read_script(const sim::Field& list, const sim::Catalog& catalog);
std::vector<Expectation> read_expectations(const sim::Field& list, const sim::Catalog& catalog);

sim::UnitId read_unit_id(const sim::Field& field);

/// All of a scenario but its name. After errors it must not be run.
Scenario compile_scenario(const Documents& documents, const sim::Registry& registry,
                          sim::Diagnostics& diagnostics);

}  // namespace phalanx::content
