#pragma once

#include "commands.hpp"

namespace phalanx::tools {

void add_map_show(Program& program, CLI::App& map);
void add_map_paths(Program& program, CLI::App& map);

}  // namespace phalanx::tools
