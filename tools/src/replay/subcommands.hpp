#pragma once

#include "commands.hpp"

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

}  // namespace phalanx::tools
