#pragma once

#include <memory>

#include "phalanx/sim/executor.hpp"

namespace phalanx::tools {

inline constexpr int max_threads = 256;

/// The cores that this process may use.
int available_cores();

/// Runs jobs on this many threads, the caller's among them, however many cores there are.
std::unique_ptr<sim::Executor> make_executor(int threads);

}  // namespace phalanx::tools
