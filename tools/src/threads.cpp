#include "threads.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include "phalanx/server/cores.hpp"

namespace phalanx::tools {
namespace {

class ArenaExecutor final : public sim::Executor {
 public:
  explicit ArenaExecutor(int threads)
      : allowance_(tbb::global_control::max_allowed_parallelism, static_cast<std::size_t>(threads)),
        arena_(threads) {}

  void run(std::size_t count, const std::function<void(std::size_t)>& job) const override {
    arena_.execute([&] { tbb::parallel_for(std::size_t{0}, count, job); });
  }

 private:
  tbb::global_control allowance_;
  mutable tbb::task_arena arena_;
};

}  // namespace

int available_cores() { return std::min(static_cast<int>(server::usable_cores()), max_threads); }

std::unique_ptr<sim::Executor> make_executor(int threads) {
  if (threads == 1) return std::make_unique<sim::Executor>();
  return std::make_unique<ArenaExecutor>(threads);
}

}  // namespace phalanx::tools
