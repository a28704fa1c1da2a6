#include "tools/program.hpp"

namespace phalanx::tools {
namespace {

using nlohmann::json;

/// Begins with wasps.toml and its recordings, without fog and under it.
class Forgotten : public WithProgram {
 protected:
  void SetUp() override {
    WithProgram::SetUp();
    write("wasps.toml", read(PHALANX_SOURCE_DIR "/tests/tools/wasps.toml"));
    write("fog.toml", "include = ['wasps.toml']\nrules.fog = true\n");
    ASSERT_THAT(phalanx("run wasps.toml --record wasps.phx").out, HasSubstr("3 of 62 units alive"));
    ASSERT_EQ(phalanx("run fog.toml --record fog.phx").exit, 0);
  }
};

TEST_F(Forgotten, InfoAndBalanceStillCountThem) {
  EXPECT_EQ(phalanx("replay verify wasps.phx").exit, 0);
  const json info = phalanx("replay info wasps.phx --json").json();
  EXPECT_EQ(info["teams"][0], (json{{"team", 1}, {"units", 61}, {"alive", 2}, {"hp", 200}, {"dealt", 59}}));
  EXPECT_EQ(info["seats"][0]["units"], 61);
  EXPECT_EQ(info["seats"][0]["dealt"], 59);
  write("all.toml", "include = ['wasps.toml']\nrules.max_remembered = 100\n");
  const json forgets = phalanx("balance wasps.toml --runs 2 --json").json()["trials"][0];
  const json keeps = phalanx("balance all.toml --runs 2 --json").json()["trials"][0];
  for (const char* table : {"units", "lives"}) EXPECT_EQ(forgets.at(table), keeps.at(table)) << table;
  EXPECT_EQ(forgets.at("lives").at(0).at("by_summons"), 59);
}

TEST_F(Forgotten, BalanceCreditsSummonersThatAreForgottenBeforeTheirLineEnds) {
  write("line.toml", R"(
ticks = 30
spawn = [{ unit = "queen", team = 1, at = [0, 0] }, { unit = "post", team = 2, at = [3, 0] }]
rules.max_remembered = 4
unit.queen.passives = ["lay"]
unit.post.max_hp = 1000
unit.wasp = { radius = 0, passives = ["sting"] }
effect.lay.components = [{ kind = "trigger", on = "spawn", do = [{ summon = "wasp", duration = "1 tick" }] }]
effect.sting.components = [
  { kind = "trigger", on = "death", do = [{ damage = 1, to = "enemies" }, { summon = "wasp", duration = "1 tick" }] },
]
)");
  // Each of 30 wasps is summoned by the one before, and all but the last have stung.
  // So the nth is credited with 29 - n.
  const json lives = phalanx("balance line.toml --runs 1 --json").json()["trials"][0]["lives"];
  EXPECT_EQ(lives.at(0).at("by_summons"), 29) << lives;
  EXPECT_DOUBLE_EQ(lives.at(1).at("by_summons").get<double>(), 29.0 * 28 / 2 / 30) << lives;
}

TEST_F(Forgotten, TheStoryOfAnEffectStillNamesItsHolder) {
  for (const char* recording : {"wasps.phx", "fog.phx --team 1"})
    EXPECT_THAT(phalanx("replay explain " + std::string(recording) + " --effect 3").out,
                HasSubstr(" on wasp 4 "));
}

TEST_F(Forgotten, ExplainTellsTheWholeStoryOfOneAndListsThemAsSummons) {
  for (const char* recording : {"wasps.phx", "fog.phx --team 1"}) {
    const std::string explain = "replay explain " + std::string(recording);
    const json wasp = phalanx(explain + " --unit 12 --json").json();
    EXPECT_EQ(wasp["type"], "wasp");
    EXPECT_EQ(wasp["seat"], 1);
    EXPECT_EQ(wasp["born_tick"], 10);
    EXPECT_EQ(wasp["died_tick"], 11);
    EXPECT_EQ(wasp["damage_dealt"], 1);
    EXPECT_EQ(phalanx(explain + " --unit 1 --json").json()["summons"].size(), 60U);
    EXPECT_THAT(phalanx(explain + " --unit 63").err, HasSubstr("the last is 62"));
  }
  EXPECT_EQ(phalanx("replay explain wasps.phx --unit 1 --json").json()["summons"][0],
            (json{{"unit", "wasp 3"}, {"dealt", 1}}));
  EXPECT_THAT(phalanx("replay explain fog.phx --unit 52").out, HasSubstr("Team 2 first saw it on tick 50"));
}

TEST_F(Forgotten, ShowNamesTheUnitsThatCameAfterThem) {
  const json last = phalanx("replay show fog.phx --tick 60 --team 2").json()["units"].back();
  EXPECT_EQ(last["true_id"], 62);
  EXPECT_EQ(last["type"], "wasp");
  EXPECT_FALSE(last.contains("own_type"));
  EXPECT_EQ(phalanx("replay show wasps.phx --tick 60").json()["units"].back()["summoner"], 1);
}

TEST_F(Forgotten, AScenarioCanExpectOnlyThatOneIsDead) {
  EXPECT_EQ(phalanx("replay extract wasps.phx --out again.toml --unit 3 --unit 61").exit, 0);
  EXPECT_THAT(read("again.toml"), HasSubstr("unit = 3, alive = false }"));
  EXPECT_THAT(read("again.toml"), HasSubstr("unit = 61, alive = false, dealt = 1"));
  write("asks.toml", "include = ['wasps.toml']\nexpect = [{ tick = 60, unit = 3, dealt = 1 }]\n");
  const Finished test = phalanx("test asks.toml");
  EXPECT_THAT(test.out + test.err, HasSubstr("the unit has died and been forgotten"));
}

}  // namespace
}  // namespace phalanx::tools
