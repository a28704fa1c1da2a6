#include "phalanx/content/scenario.hpp"

#include <algorithm>

namespace phalanx::content {

std::vector<sim::Command> Scenario::commands_at(sim::Tick tick) const {
  std::vector<sim::Command> commands;
  for (const ScriptedCommand& due : std::ranges::equal_range(script, tick, {}, &ScriptedCommand::tick)) {
    commands.push_back(due.command);
  }
  return commands;
}

}  // namespace phalanx::content
