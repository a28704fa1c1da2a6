#pragma once

#include "commands.hpp"

namespace phalanx::tools {

/// `phalanx replay view`.
void add_replay_view(Program& program, CLI::App& replay);

}  // namespace phalanx::tools
