#include "tools/program.hpp"

namespace phalanx::tools {
namespace {

using BenchCommand = WithProgram;
using nlohmann::json;

TEST_F(BenchCommand, ItMeasuresTheBattleThatRunPlays) {
  write_duel("duel.toml");
  const json bench = phalanx("bench duel.toml --json --threads 2").json();
  EXPECT_EQ(bench["hash"], phalanx("run duel.toml --json").json()["hash"]);
  EXPECT_EQ(bench["survivors"], 1);
  EXPECT_EQ(bench["unit_ticks"], 2 * 31);
  EXPECT_GT(bench["ns_per_unit_tick"], 0);
}

TEST_F(BenchCommand, LockstepTrafficDoesNotGrowWithTheBattleAndDeltasDo) {
  const json small = phalanx("bench --json --ticks 5 " + in_source("tests/bench/field-1k.toml")).json();
  const json large = phalanx("bench --json --ticks 5 " + in_source("tests/bench/field-10k.toml")).json();
  EXPECT_GT(small["lockstep_bytes_per_tick"], 8);
  EXPECT_EQ(large["lockstep_bytes_per_tick"], small["lockstep_bytes_per_tick"]);
  EXPECT_LT(large["compressed_bytes_per_tick"], large["delta_bytes_per_tick"]);
  EXPECT_GT(large["delta_bytes_per_tick"], 5 * small["delta_bytes_per_tick"].get<double>());
}

}  // namespace
}  // namespace phalanx::tools
