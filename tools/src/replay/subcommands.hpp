#pragma once

#include "commands.hpp"
#include "phalanx/sim/limits.hpp"

namespace phalanx::tools {

void add_replay_verify(Program& program, CLI::App& replay);
void add_replay_info(Program& program, CLI::App& replay);
void add_replay_show(Program& program, CLI::App& replay);
void add_replay_diff(Program& program, CLI::App& replay);
void add_replay_explain(Program& program, CLI::App& replay);
void add_replay_events(Program& program, CLI::App& replay);
void add_replay_extract(Program& program, CLI::App& replay);

/// `phalanx replay view`.
void add_replay_view(Program& program, CLI::App& replay);

/// Adds `--team`, which leaves 0 unless it is given.
inline void add_team_option(CLI::App& command, std::int32_t& team) {
  command.add_option("--team", team, "Under fog: take this team's point of view, and its ids")
      ->transform(whole_number(1, sim::limits::max_teams));
}

}  // namespace phalanx::tools
