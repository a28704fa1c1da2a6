#include <gtest/gtest.h>

#include <atomic>
#include <chrono>
#include <thread>

#include "phalanx/machine/executor.hpp"
#include "sim/play.hpp"

namespace phalanx::machine {
namespace {

using sim::testing::Play;

/// Large enough to be shared between threads, with deaths, debuffs, auras, a heap and bodies of three sizes.
constexpr const char* melee = R"(
include = [")" PHALANX_SOURCE_DIR R"(/tests/bench/shapes/rules.toml"]
ticks = 45
spawn = [
  { unit = "archer", team = 1, at = [0, 0], count = 4500, columns = 15, spacing = [12, 0.9], jitter = 0.4, max_hp = 14 },
  { unit = "soldier", team = 2, at = [2, 0], count = 4500, columns = 15, spacing = [12, 0.9], jitter = 0.4, max_hp = 9 },
  { unit = "bearer", team = 2, at = [3, 0], count = 50, columns = 5, spacing = [36, 20], radius = 0.1 },
  { unit = "soldier", team = 1, at = [-9, 0], count = 200, spacing = [0, 0] },
  { unit = "boss", team = 1, at = [1, 5] },
])";

/// So dense that most bodies share a cell, and at first their very spot.
constexpr const char* crush = R"(
include = [")" PHALANX_SOURCE_DIR R"(/tests/bench/shapes/rules.toml"]
ticks = 40
spawn = [
  { unit = "soldier", team = 1, at = [0, 0], count = 2200, spacing = [0, 0], max_hp = 9 },
  { unit = "soldier", team = 2, at = [1, 0], count = 2200, columns = 50, spacing = [0.2, 0.2], radius = 0.3, max_hp = 9 },
])";

std::vector<std::uint64_t> hashes_on(const sim::Executor& executor, const char* scenario = melee) {
  Play play(scenario);
  const sim::Row units = play.battle.tables().units.rows();
  play.battle.use_executor(executor);
  std::vector<std::uint64_t> hashes;
  while (!play.battle.is_over()) {
    hashes.push_back(play.battle.step().events.size());
    hashes.push_back(play.battle.hash());
  }
  EXPECT_EQ(hashes.back(), sim::hash(play.battle.state()));
  EXPECT_LT(play.battle.tables().units.rows(), scenario == melee ? 8000U : units);
  return hashes;
}

TEST(Machine, EveryTickHasOneHashOnOneTwoAndEightThreadsWithAndWithoutVectors) {
  const std::vector<std::uint64_t> plain = hashes_on(sim::serial_executor);
  for (const int threads : {1, 2, 8}) {
    EXPECT_EQ(hashes_on(*make_executor(threads, vector_kernels())), plain) << threads << " threads, vectors";
    EXPECT_EQ(hashes_on(*make_executor(threads, sim::plain_kernels)), plain) << threads << " threads";
  }
}

TEST(Machine, ACrushHasOneHashWithAndWithoutVectors) {
  EXPECT_EQ(hashes_on(*make_executor(2, vector_kernels()), crush), hashes_on(sim::serial_executor, crush));
}

TEST(Machine, EightJobsRunAtOnceOnEightThreads) {
  std::atomic<int> begun = 0;
  std::atomic<int> saw_all = 0;
  const auto patience = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  make_executor(8)->run(8, [&](std::size_t /*job*/) {
    ++begun;
    while (begun < 8 && std::chrono::steady_clock::now() < patience) std::this_thread::yield();
    saw_all += begun == 8 ? 1 : 0;
  });
  EXPECT_EQ(saw_all, 8);
}

TEST(Machine, ASmallBattleNeverAsksForAThreadAndALargeOneDoes) {
  struct Counting : sim::Executor {
    void run(std::size_t count, const std::function<void(std::size_t)>& job) const override {
      ++calls;
      Executor::run(count, job);
    }
    mutable int calls = 0;
  } const counting;
  Play small(R"(include = [")" PHALANX_SOURCE_DIR R"(/tests/bench/field-1k.toml"])");
  small.battle.use_executor(counting);
  small.to(100);
  (void)small.battle.hash();
  EXPECT_EQ(counting.calls, 0);
  hashes_on(counting);
  EXPECT_GT(counting.calls, 45);
}

}  // namespace
}  // namespace phalanx::machine
