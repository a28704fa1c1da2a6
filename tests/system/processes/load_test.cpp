#include "tools/program.hpp"

namespace phalanx::tools {
namespace {

class Load : public WithProgram {
 protected:
  /// Its scratch folder is then inside the test's own.
  static Finished shell(const std::string& before, const std::string& arguments) {
    std::filesystem::create_directory("scratch");
    const std::string line =
        "TMPDIR=$PWD/scratch " + before + " '" PHALANX_PROGRAM "' >stdout.txt 2>stderr.txt load " + arguments;
    // NOLINTNEXTLINE(concurrency-mt-unsafe, bugprone-command-processor): one thread types a user's line.
    const int status = std::system(line.c_str());
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read("stdout.txt"), read("stderr.txt")};
  }
};

TEST_F(Load, MatchesAreReplacedAndVerifiedBesideClientsThatMisbehave) {
  const Finished run =
      shell("", in_source("tests/system/scenarios/deploying.toml") +
                    " --matches 4 --seconds 5 --stalled 2 --garbage 2 --json --serve=--max-busy=1"
                    " --serve=--speed=2 --serve=--linger-time=0.2 --serve=--handshake-time=1");
  ASSERT_EQ(run.exit, 0) << run.err;
  const nlohmann::json report = run.json();
  EXPECT_EQ(report["desyncs"], 0);
  EXPECT_EQ(report["failed_clients"], 0);
  EXPECT_GT(report["matches_finished"], 4);
  EXPECT_GT(report["verified_ticks"], report["match_ticks"]);
  for (const char* key :
       {"cpu_us_per_match_tick", "commands", "stalled_drops", "garbage_drops", "peak_resident_bytes"})
    EXPECT_GT(report[key], 0) << key;
  EXPECT_THAT(run.err, HasSubstr("matches running"));
  EXPECT_TRUE(std::filesystem::is_empty("scratch"));
}

TEST_F(Load, AnInterruptEndsItWithItsFiguresAndLeavesNothing) {
  write_duel("duel.toml");
  const Finished run =
      shell("timeout --preserve-status --signal INT 3", "duel.toml --matches 1 --seconds 100");
  EXPECT_EQ(run.exit, 0) << run.err;
  EXPECT_THAT(run.out, HasSubstr("0 desyncs"));
  EXPECT_TRUE(std::filesystem::is_empty("scratch"));
}

TEST_F(Load, AClientThatFailsFailsTheRun) {
  write_duel("duel.toml");
  const Finished run = shell("", "duel.toml --matches 8 --seconds 1 --json --serve=--start-within=0.001");
  EXPECT_EQ(run.exit, 1) << run.err;
  EXPECT_GT(run.json()["failed_clients"], 0);
  EXPECT_THAT(run.err, HasSubstr("never_started"));
}

TEST_F(Load, BadInputIsNamed) {
  write_duel("duel.toml");
  EXPECT_EQ(shell("", "missing.toml").exit, 2);
  EXPECT_EQ(shell("", "duel.toml --matches 0").exit, 2);
  EXPECT_EQ(shell("", "duel.toml --seconds nan").exit, 2);
  const Finished run = shell("", "duel.toml --serve=--no-such-flag");
  EXPECT_EQ(run.exit, 3);
  EXPECT_THAT(run.err, AllOf(HasSubstr("the server stopped by itself"), HasSubstr("--no-such-flag")));
  EXPECT_TRUE(std::filesystem::is_empty("scratch"));
}

}  // namespace
}  // namespace phalanx::tools
