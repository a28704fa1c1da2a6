#pragma once

#include <memory>

#include "phalanx/sim/executor.hpp"

namespace phalanx::machine {

inline constexpr int max_threads = 256;

/// `usable_cores`, but at most `max_threads`.
int default_threads();

/// The loops in the widest vector code that this processor has.
const sim::Kernels& vector_kernels();

/// Runs jobs on this many threads, the caller's among them, however many cores there are. Any number of
/// battles on any threads may share it. The other threads start with the first battle that is large enough.
std::unique_ptr<sim::Executor> make_executor(int threads, const sim::Kernels& kernels = vector_kernels());

}  // namespace phalanx::machine
