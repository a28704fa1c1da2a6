#include "tools/program.hpp"

namespace phalanx::tools {
namespace {

using nlohmann::json;

/// Begins with titans.toml and its recording, in which unit 1 lands six hits of 900,000.001.
class LargeSums : public WithProgram {
 protected:
  static constexpr double six_hits = 5'400'000.006;

  void SetUp() override {
    WithProgram::SetUp();
    write("titans.toml", read(PHALANX_SOURCE_DIR "/tests/tools/titans.toml"));
    const Finished run = phalanx("run titans.toml --record titans.phx");
    ASSERT_EQ(run.exit, 0) << run.err;
  }
};

TEST_F(LargeSums, InfoGivesATeamsHealthAndDamageToTheLastDigit) {
  EXPECT_EQ(phalanx("replay info titans.phx --json").json()["teams"][0],
            (json{{"team", 1}, {"units", 3}, {"alive", 3}, {"hp", 2'700'000}, {"dealt", six_hits}}));
  EXPECT_THAT(phalanx("replay info titans.phx").out, HasSubstr("2700000  5400000.006\n"));
}

TEST_F(LargeSums, ExplainAndBalanceAgreeWithTheRoster) {
  EXPECT_EQ(phalanx("replay explain titans.phx --unit 1 --json").json()["damage_dealt"], six_hits);
  EXPECT_THAT(phalanx("replay explain titans.phx --unit 1").out, HasSubstr("and dealt 5400000.006."));
  const json units = phalanx("balance titans.toml --runs 2 --json").json()["trials"][0]["units"];
  ASSERT_EQ(units.size(), 3U);
  EXPECT_EQ(units[1]["dealt"], six_hits);
  EXPECT_EQ(units[2]["taken"], 1'800'000.002);
}

TEST_F(LargeSums, ExtractExpectsAllTheDamageThatWasDealt) {
  phalanx("replay extract titans.phx --out again.toml --unit 1");
  EXPECT_THAT(read("again.toml"), HasSubstr("dealt = 5400000.006"));
}

// By tick 100 the titan has landed four hits. A whole million more changes only one of the two cells.
TEST_F(LargeSums, DiffShowsDamageDealtAsOneTotal) {
  for (const auto& [amount, total] : {std::pair("1000000", "4600000.004"), {"1000001", "4600001.004"}}) {
    write("more.toml", "command = [{ tick = 100, unit = 1, apply = 'smite', target = 6 }]\n" +
                           read("titans.toml") +
                           "[effect.smite]\nduration = 'instant'\n"
                           "components = [{ kind = 'trigger', on = 'apply', do = [{ damage = " +
                           amount + " }] }]\n");
    ASSERT_EQ(phalanx("run more.toml --record more.phx").exit, 0);
    const json found = phalanx("replay diff titans.phx more.phx --json").json();
    json in_roster = json::array();
    for (const json& cell : found["cells"]) {
      if (cell["table"] == "roster") in_roster.push_back({cell["column"], cell["a"], cell["b"]});
    }
    EXPECT_EQ(in_roster, json::array({{"dealt", "3600000.004", total}}));
  }
}

}  // namespace
}  // namespace phalanx::tools
