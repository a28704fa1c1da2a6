#pragma once

#include <cstddef>
#include <functional>

#include "phalanx/sim/kernels.hpp"

namespace phalanx::sim {

/// Where the simulation gets its threads and its vector code. This one has neither.
class Executor {
 public:
  virtual ~Executor() = default;

  /// Calls `job` with each number below `count`, in any order and on any threads, and waits for all. A job
  /// may call it too.
  virtual void run(std::size_t count, const std::function<void(std::size_t)>& job) const {
    for (std::size_t i = 0; i < count; ++i) job(i);
  }

  [[nodiscard]] virtual const Kernels& kernels() const { return plain_kernels; }

  /// Like `run`, but work on few `cells` stays on this thread, where it is done before another could wake.
  template <class Job>
  void share(std::size_t cells, std::size_t count, const Job& job) const {
    constexpr std::size_t cells_worth_sharing = 32'768;
    if (count > 1 && cells >= cells_worth_sharing) {
      run(count, std::cref(job));
    } else {
      for (std::size_t i = 0; i < count; ++i) job(i);
    }
  }
};

inline const Executor serial_executor{};

}  // namespace phalanx::sim
