#include "tools/recorded_ambush.hpp"

namespace phalanx::tools {
namespace {

using Explain = WithAmbush;
using Events = WithAmbush;
using nlohmann::json;

// Each arrow is 40, less 4 for the plate, halved by 100 armor. The venom has 2 stacks on tick 16 and 3 on
// ticks 46 and 61, and pays half a second of 2 for each. On tick 31 it still has 2.
TEST_F(Explain, TellsHowAUnitLivedAndDied) {
  const Finished told = phalanx("replay explain ambush.phx --unit 3");
  EXPECT_EQ(told.exit, 0) << told.err;
  EXPECT_THAT(told.out, HasSubstr("knight 3 enters at (4, 0), with plate @1"));
  EXPECT_THAT(told.out, HasSubstr("archer 1's attack hits knight 3: 40 physical > 36 after reactions > 18 "
                                  "after armor > 13 after shields"));
  EXPECT_THAT(told.out, HasSubstr("the scenario orders knight 3: cast roar"));
  EXPECT_THAT(told.out, HasSubstr("its armor goes from 100 to 30"));
  EXPECT_THAT(told.out, HasSubstr("knight 3 of team 2 was killed by archer 1 on tick 61 (2.0 s)."));

  const json story = phalanx("replay explain ambush.phx --unit 3 --json").json();
  EXPECT_EQ(story["died_tick"], 61);
  EXPECT_EQ(story["killer"], 1);
  // Four arrows of 18, two of 36 / 1.3, and pulses of 2, 2, 3 and 3.
  EXPECT_EQ(story["damage_taken"], 137.384);
  EXPECT_EQ(story["hits_taken"][0]["amount"], 63.692);
  EXPECT_EQ(story["hits_taken"][0]["times"], 3);
}

TEST_F(Explain, AnAttributeShowsItsBaseAndEachModifier) {
  const auto armor_at = [](const std::string& tick) {
    const json story = phalanx("replay explain ambush.phx --unit 3 --json --tick " + tick).json();
    return *std::ranges::find(story["attributes"], "armor", [](const json& row) { return row["attribute"]; });
  };
  EXPECT_EQ(armor_at("39")["modifiers"], "");
  EXPECT_EQ(armor_at("40"), (json{{"attribute", "armor"},
                                  {"value", 30},
                                  {"base", 100},
                                  {"modifiers", "+20 rage @4, -50% rage @4, x0.5 rage @4"}}));
}

TEST_F(Explain, TellsOneDebuffsLifeWithEveryPulseAndItsShares) {
  const Finished told = phalanx("replay explain ambush.phx --effect 2");
  EXPECT_THAT(told.out, HasSubstr("archer 1 applies venom @2 to knight 3"));
  EXPECT_THAT(told.out, HasSubstr("venom @2 hits knight 3: 2 true; shares: archer 1 1, archer 2 1"));
  EXPECT_THAT(told.out, HasSubstr("an immunity suppresses venom @2 on knight 3"));
  EXPECT_THAT(told.out, HasSubstr("venom @2 leaves knight 3: its holder died"));

  const json story = phalanx("replay explain ambush.phx --effect 2 --json").json();
  EXPECT_EQ(story["source"], 1);
  EXPECT_EQ(story["applied_tick"], 1);
  EXPECT_EQ(story["ended_tick"], 61);
  EXPECT_EQ(story["reason"], "holder_died");
  EXPECT_EQ(story["most_stacks"], 3);
  EXPECT_EQ(story["suppressed_ticks"], 5);
  EXPECT_EQ(story["damage"], 10);
  EXPECT_EQ(story["damage_credits"][1]["amount"], 5);
  EXPECT_THAT(phalanx("replay explain ambush.phx --effect 1").out,
              HasSubstr("plate @1 on knight 3 came with it"));
  EXPECT_EQ(phalanx("replay explain ambush.phx --effect 3 --json").json()["reason"], "expired");
}

TEST_F(Explain, EveryUnitsDamageIsWhatTheRosterCredits) {
  phalanx("run " + in_source("content/packs/autobattler/demo.toml") + " --record demo.phx");
  const json teams = phalanx("replay info demo.phx --json").json()["teams"];
  std::vector<double> dealt(2);
  for (int unit = 1; unit <= teams[0]["units"].get<int>() + teams[1]["units"].get<int>(); ++unit) {
    const Finished told = phalanx("replay explain demo.phx --json --unit " + std::to_string(unit));
    EXPECT_THAT(told.out, Not(HasSubstr("cannot tell")));
    dealt.at(told.json()["team"].get<int>() - 1) += told.json()["damage_dealt"].get<double>();
  }
  for (const int team : {0, 1}) EXPECT_NEAR(dealt[team], teams[team]["dealt"].get<double>(), 1e-6);
}

TEST_F(Explain, WhatIsNotThereIsNamed) {
  EXPECT_THAT(phalanx("replay explain ambush.phx --unit 4").err,
              HasSubstr("no unit 4 by tick 61; the last is 3"));
  EXPECT_THAT(phalanx("replay explain ambush.phx --effect 9").err, HasSubstr("the last is @4"));
  EXPECT_THAT(phalanx("replay explain ambush.phx --effect @2").out, HasSubstr("venom @2 on knight 3"));
  for (const char* flags : {"", "--unit 0", "--unit 4", "--effect 9", "--unit 1 --effect 1", "--unit 1x"})
    EXPECT_EQ(phalanx(std::string("replay explain ambush.phx ") + flags).exit, 2) << flags;
}

TEST_F(Events, AreThoseOfTheTraceWithTheirTicks) {
  std::vector<json> traced;
  for (const std::string& line : lines_in(phalanx("run ambush.toml --trace").out)) {
    const json tick = json::parse(line);
    for (json event : tick["events"]) {
      event["tick"] = tick["tick"];
      traced.push_back(event);
    }
  }
  std::vector<json> exported;
  for (const std::string& line : lines_in(phalanx("replay events ambush.phx").out)) {
    exported.push_back(json::parse(line));
    exported.back().erase("source_type");
    exported.back().erase("target_type");
  }
  EXPECT_EQ(exported, traced);
  EXPECT_EQ(
      lines_in(phalanx("replay events --kind attack,death --unit 1 --from 31 --to 61 ambush.phx").out).size(),
      3);
  EXPECT_EQ(phalanx("replay events ambush.phx --kind dammage").exit, 2);
}

TEST_F(Events, InCsvANameIsNeverAFormula) {
  write_duel("duel.toml", R"toml([[spawn]]
unit = '=HYPERLINK("a,b")'
team = 1
at = [1.2, 1.2]
attack = 1
[unit.'=HYPERLINK("a,b")'])toml");
  phalanx("run duel.toml --record duel.phx");
  const std::vector<std::string> rows =
      lines_in(phalanx("replay events duel.phx --csv --kind damage --unit 1 --to 1").out);
  ASSERT_EQ(rows.size(), 2);
  EXPECT_THAT(rows[0], ::testing::StartsWith(
                           "\xef\xbb\xbftick,kind,source,source_type,target,target_type,amount,type,"));
  EXPECT_THAT(rows[1],
              ::testing::StartsWith(R"csv(1,"damage",1,"'=HYPERLINK(""a,b"")",3,"dummy",1,"physical",)csv"));
}

TEST_F(Explain, AMissIsToldForBothUnitsAndIsAKindOfEvent) {
  ASSERT_EQ(phalanx("run " + in_source("tests/tools/dodge.toml") + " --record dodge.phx").exit, 0);
  for (const std::string unit : {"1", "2"}) {
    EXPECT_THAT(phalanx("replay explain dodge.phx --unit " + unit).out,
                HasSubstr("rogue 2 evades the attack of archer 1, by blur @1"));
  }
  const std::vector<std::string> lines = lines_in(phalanx("replay events dodge.phx --kind miss,damage").out);
  ASSERT_EQ(lines.size(), 2U);
  EXPECT_EQ(json::parse(lines[1]), json::parse(R"({"tick": 31, "kind": "miss", "source": 1, "target": 2,
      "effect": "blur", "effect_uid": 1, "cause": "attack", "source_type": "archer", "target_type": "rogue"})"));
}

TEST_F(Explain, TellsWhenAnAurasInstancePassesToAnotherBearer) {
  write("banners.toml", R"(ticks = 20
spawn = [
  { unit = "dummy", team = 1, at = [0, 0] },
  { unit = "dummy", team = 1, at = [2, 0], power = 9 },
  { unit = "dummy", team = 1, at = [-2, 0], power = 1, passives = ["banner"] },
  { unit = "dummy", team = 2, at = [50, 0] },
]
command = [{ tick = 10, unit = 2, apply = "banner" }]
[unit.dummy]
[effect.banner]
components = [{ kind = "aura", effect = "brave", radius = 2.5, affects = "allies" }]
[effect.brave]
components = [{ kind = "modifier", attribute = "armor", add = "source.power" }])");
  ASSERT_EQ(phalanx("run banners.toml --record banners.phx").exit, 0);
  EXPECT_THAT(phalanx("replay explain banners.phx --effect 2").out,
              HasSubstr("brave @2 now comes from dummy 2"));
}

}  // namespace
}  // namespace phalanx::tools
