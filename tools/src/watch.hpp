#pragma once

#include <functional>
#include <string>
#include <vector>

#include "failure.hpp"

namespace phalanx::tools {

/// Calls `run` now, and again after each change to what the paths read. A signal ends the program, with 0.
[[noreturn]] void watch(const std::vector<std::string>& paths, const std::function<Exit()>& run);

}  // namespace phalanx::tools
