#include <sstream>
#include <vector>

#include "tools/program.hpp"

namespace phalanx::tools {
namespace {

using RunCommand = WithProgram;
using nlohmann::json;

std::vector<json> json_lines(const std::string& text) {
  std::vector<json> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(json::parse(line));
  return lines;
}

TEST_F(RunCommand, ItPlaysToTheEndAndNamesTheWinner) {
  write_duel("duel.toml");
  const json whole = phalanx("run duel.toml --json").json();
  EXPECT_EQ(whole["ticks"], 31);
  EXPECT_EQ(whole["winner"], 1);
  EXPECT_THAT(whole["hash"].get<std::string>(), ::testing::MatchesRegex("[0-9a-f]{16}"));
  const json cut = phalanx("run duel.toml --json --ticks 010").json();
  EXPECT_EQ(cut["ticks"], 10);
  EXPECT_EQ(cut["winner"], nullptr);
}

TEST_F(RunCommand, TheSeedChangesTheHashAndTheThreadsDoNot) {
  const std::string run = "run --json --ticks 60 " + in_source("tests/bench/field-10k.toml");
  const json hash = phalanx(run).json()["hash"];
  EXPECT_EQ(phalanx(run + " --threads 3 --seed 1").json()["hash"], hash);
  EXPECT_NE(phalanx(run + " --seed 2").json()["hash"], hash);
}

TEST_F(RunCommand, BadInputExitsWithTwoAndPrintsNoResult) {
  write_duel("duel.toml");
  write_duel("bad.toml", "sed = 1");
  for (const std::string arguments :
       {"bad.toml", "missing.toml", ".", "", "duel.toml --ticks -1", "duel.toml --threads 0",
        "duel.toml --seed 99999999999999999999", "duel.toml --record duel.toml"}) {
    const Finished run = phalanx("run " + arguments);
    EXPECT_EQ(run.exit, 2) << arguments;
    EXPECT_EQ(run.out, "") << arguments;
  }
  EXPECT_THAT(phalanx("run bad.toml").err, HasSubstr("bad.toml:2: error: unknown key 'sed'"));
}

TEST_F(RunCommand, OutputThatCannotBeWrittenExitsWithThree) {
  write_duel("duel.toml");
  EXPECT_EQ(phalanx("run duel.toml --record nowhere/duel.phx").exit, 3);
  EXPECT_EQ(phalanx("run duel.toml --trace >&-").exit, 3);
}

TEST_F(RunCommand, ARecordingVerifiesToTheSameHash) {
  write_duel("duel.toml", "command = [{ tick = 2, unit = 2, stop = true }]");
  const json run = phalanx("run duel.toml --json --seed 5 --record duel.phx").json();
  const json verified = phalanx("replay verify duel.phx --json").json();
  EXPECT_EQ(verified["hash"], run["hash"]);
  EXPECT_EQ(verified["complete"], true);
}

TEST_F(RunCommand, RefusedCommandsAndDroppedReactionsAreToldInWords) {
  write_duel("duel.toml", "command = [{ tick = 3, unit = 9, stop = true }]");
  const Finished run = phalanx("run duel.toml");
  EXPECT_EQ(run.exit, 0);
  EXPECT_EQ(run.err, "duel.toml:2: warning: tick 3: the stop command for unit 9 was refused: no such unit\n");
  EXPECT_THAT(phalanx("run " + in_source("tests/cases/effects/thorns-loop-is-cut.toml")).err,
              HasSubstr("reactions were dropped"));
}

TEST_F(RunCommand, TheWarningOfALimitNamesTheEffectThatMetIt) {
  write_duel("duel.toml", R"(command = [{ tick = 3, unit = 1, apply = "growth" }]
[effect.growth]
components = [{ kind = "modifier", attribute = "attack", multiply = 100000 }])");
  EXPECT_THAT(phalanx("run duel.toml").err, HasSubstr("held at 2147483.647 (1), beginning with 'growth';"));
  EXPECT_THAT(phalanx("run duel.toml --trace").out, HasSubstr(R"("limit":"amount","effect":"growth")"));
  EXPECT_THAT(phalanx("run " + in_source("tests/cases/effects/thorns-loop-is-cut.toml")).err,
              HasSubstr("set each other off, beginning with 'thorns'"));
}

TEST_F(RunCommand, TheTraceHasALineATickWithExactNumbersAndNames) {
  write_duel("duel.toml", R"(command = [{ tick = 1, unit = 1, apply = 'жар "1"', target = 2 }]
[effect.'жар "1"']
components = [{ kind = "segmented_damage", total = 10, segments = 3, type = "true" }])");
  const Finished run = phalanx("run duel.toml --trace");
  const std::vector<json> lines = json_lines(run.out);
  ASSERT_EQ(lines.size(), 32) << run.err;
  EXPECT_EQ(lines[0]["tick"], 0);
  EXPECT_EQ(lines[31]["hash"], phalanx("run duel.toml --json").json()["hash"]);
  EXPECT_EQ(lines[31]["units"].size(), 1);

  EXPECT_THAT(run.out, HasSubstr(R"("x":1.2,"y":0,"attributes":{"hp":46.667,)"));
  EXPECT_EQ(lines[2]["units"][0]["effects"], json::array());
  EXPECT_EQ(lines[2]["units"][1]["effects"],
            json::parse(R"([{"uid": 1, "effect": "жар \"1\"", "stacks": 1}])"));
  EXPECT_EQ(lines[2]["events"], json::parse(R"([{"kind": "damage", "source": 1, "target": 2, "amount": 3.333,
      "type": "true", "raw": 3.333, "reacted": 3.333, "absorbed": 0, "effect": "жар \"1\"", "effect_uid": 1,
      "cause": "pulse"}])"));
}

}  // namespace
}  // namespace phalanx::tools
