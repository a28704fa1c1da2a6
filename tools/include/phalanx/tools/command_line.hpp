#pragma once

#include "phalanx/sim/registry.hpp"

namespace phalanx::tools {

/// The whole `phalanx` program. A game passes a registry with its own components to get its own server
/// and tools. Returns the exit code.
int run_command_line(int argc, const char* const* argv, const sim::Registry& registry);

}  // namespace phalanx::tools
