#include "tools/recorded_ambush.hpp"

namespace phalanx::tools {
namespace {

using Diff = WithAmbush;
using Rules = WithAmbush;

TEST_F(Diff, NamesTheFirstTickTheCommandAndTheCells) {
  record_variant("later", "tick = 40", "tick = 45");
  const Finished found = phalanx("replay diff ambush.phx later.phx");
  EXPECT_EQ(found.exit, 1);
  EXPECT_THAT(found.out, AllOf(HasSubstr("They part on tick 40"),
                               HasSubstr("A   the scenario orders knight 3: cast roar"),
                               ::testing::ContainsRegex("knight 3 +value.armor +30 +100"),
                               ::testing::ContainsRegex("knight 3, rage, @4 +exists +yes +no")));
  EXPECT_EQ(phalanx("replay diff ambush.phx later.phx --json").json()["tick"], 40);
}

TEST_F(Diff, ACopyOrAPartOfItIsTheSame) {
  EXPECT_EQ(phalanx("replay diff ambush.phx ambush.phx --json").json()["same"], true);
  const std::string bytes = read("ambush.phx");
  write("cut.phx", bytes.substr(0, bytes.size() - 60));
  for (const char* pair : {"ambush.phx cut.phx", "cut.phx ambush.phx"})
    EXPECT_EQ(phalanx(std::string("replay diff ") + pair).exit, 0) << pair;
}

TEST_F(Diff, DefinitionsThatWereOnlyAddedChangeNothingThoughTheyMoveEveryId) {
  record_variant(
      "more", "[unit.archer]",
      "[unit.a]\n[attribute.luck]\n[ability.a]\n[effect.a]\ncomponents = [{ kind = 'shield', amount = 1 },"
      "{ kind = 'shield', amount = 1 }, { kind = 'shield', amount = 1 }]\n[unit.archer]");
  const Finished found = phalanx("replay diff ambush.phx more.phx --json");
  EXPECT_EQ(found.exit, 0) << found.out;
  EXPECT_EQ(found.json()["same_rules"], false);
}

TEST_F(Rules, ReportWhichMatchesChangeFromWhichTickAndWhoNowWins) {
  write_duel("duel.toml");
  phalanx("run duel.toml --record duel.phx");
  // It has 100 hp and no armor, so two of the knight's blows, on ticks 1 and 31, kill an archer.
  write("patch.toml",
        "[unit.knight]\nmax_hp = 999\nattack = 50\nrange = 9\nabilities = ['roar']\n[ability.aaa]");
  const Finished found = phalanx("replay verify ambush.phx duel.phx --rules patch.toml --json");
  EXPECT_EQ(found.exit, 1) << found.err;
  const nlohmann::json ambush = found.json()["files"][0];
  EXPECT_EQ(ambush["status"], "new_winner");
  EXPECT_EQ(ambush["tick"], 0);
  EXPECT_EQ(ambush["log"]["tick"], 1);
  EXPECT_EQ(ambush["before"]["winner"], 1);
  EXPECT_EQ(ambush["after"], (nlohmann::json{{"ticks", 91}, {"winner", 2}, {"reason", "victory"}}));
  EXPECT_EQ(ambush["newly_refused_commands"], 0);
  // The patch names an ability that the duel's rules lack.
  EXPECT_EQ(found.json()["files"][1]["status"], "bad_rules");
  EXPECT_THAT(found.json()["files"][1]["message"], HasSubstr("patch.toml:5"));
}

TEST_F(Rules, AChangeShowsWhenItFirstMatters) {
  write("patch.toml", "[effect.rage]\ncomponents = [{ kind = 'modifier', attribute = 'armor', add = 1 }]");
  const Finished found = phalanx("replay verify ambush.phx --rules patch.toml");
  EXPECT_THAT(found.out, AllOf(HasSubstr("differs from tick 40 (knight 3: value.armor was 30, now 101)"),
                               HasSubstr("combat log differs from tick 61")));
  write("unused.toml", "[effect.aaa]\n[ability.aaa]");
  EXPECT_EQ(phalanx("replay verify ambush.phx --rules unused.toml").exit, 0);
  EXPECT_EQ(phalanx("replay verify ambush.phx --rules missing.toml").exit, 2);
}

TEST_F(Rules, NoShippedScenarioChangesUnderItsOwnPack) {
  for (const std::filesystem::path& file : shipped_scenarios()) {
    phalanx("run '" + file.string() + "' --ticks 150 --record it.phx");
    const Finished found =
        phalanx("replay verify it.phx --json --rules '" + file.parent_path().string() + "'");
    EXPECT_EQ(found.exit, 0) << file << found.err;
    EXPECT_EQ(found.json()["definitions"], nlohmann::json::array()) << file;
  }
}

}  // namespace
}  // namespace phalanx::tools
