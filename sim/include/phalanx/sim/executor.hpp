#pragma once

#include <cstddef>
#include <functional>

namespace phalanx::sim {

/// Where the simulation gets its parallelism. This one runs every job on the calling thread.
class Executor {
 public:
  virtual ~Executor() = default;

  /// Calls `job` with each number below `count`, in any order and on any threads, and waits for all.
  virtual void run(std::size_t count, const std::function<void(std::size_t)>& job) const {
    for (std::size_t i = 0; i < count; ++i) job(i);
  }
};

inline const Executor serial_executor{};

}  // namespace phalanx::sim
