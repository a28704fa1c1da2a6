#include "tools/recorded_ambush.hpp"

namespace phalanx::tools {
namespace {

using Replay = WithAmbush;
using Extract = WithAmbush;

TEST_F(Replay, VerifyWalksFoldersAndNamesEachFault) {
  std::string bytes = read("ambush.phx");
  write("qa/good.PHX", bytes);
  std::filesystem::permissions("qa/good.PHX", std::filesystem::perms::owner_read);
  write("qa/live/cut.phx", bytes.substr(0, bytes.size() - 60));
  write("qa/live/deploying.phx", bytes.substr(0, 16));
  write("qa/notes.txt", "");
  EXPECT_EQ(phalanx("replay verify qa").exit, 0);

  bytes[bytes.size() / 2] ^= 1;
  write("qa/<bad> & worse.phx", bytes);
  const Finished found = phalanx("replay verify qa missing.phx --json --junit report.xml --threads 3");
  EXPECT_EQ(found.exit, 1);
  EXPECT_EQ(found.json()["counts"],
            (nlohmann::json{{"ok", 1}, {"cut", 2}, {"damaged", 1}, {"unreadable", 1}}));
  EXPECT_EQ(found.json()["files"][1]["ticks"], 61);
  EXPECT_THAT(read("report.xml"),
              AllOf(HasSubstr(R"(tests="5" failures="1" errors="1")"),
                    HasSubstr(R"(name="qa/&#60;bad&#62; &#38; worse.phx"><failure type="damaged")")));
  EXPECT_THAT(phalanx("replay verify qa").out, HasSubstr("4 recordings: 2 cut, 1 damaged, 1 ok."));
}

TEST_F(Replay, AnEmptyFolderIsNoPassAndAReportNeverReplacesARecording) {
  std::filesystem::create_directory("empty");
  EXPECT_EQ(phalanx("replay verify empty").exit, 2);
  const std::string bytes = read("ambush.phx");
  EXPECT_EQ(phalanx("replay verify --junit ambush.phx ambush.phx").exit, 2);
  EXPECT_EQ(read("ambush.phx"), bytes);
}

TEST_F(Replay, InfoGivesTheResultAndTotals) {
  const nlohmann::json info = phalanx("replay info ambush.phx --json").json();
  EXPECT_EQ(info["hash"], phalanx("run ambush.toml --json").json()["hash"]);
  EXPECT_EQ(info["ticks"], 61);
  EXPECT_EQ(info["effects"], 4);
  EXPECT_EQ(info["teams"][0],
            (nlohmann::json{{"team", 1}, {"units", 2}, {"alive", 2}, {"hp", 200}, {"dealt", 137.384}}));
  EXPECT_THAT(phalanx("replay info ambush.phx").out, HasSubstr("team 1 won (victory)"));
}

TEST_F(Extract, GivesAScenarioThatPassesUntilTheRulesChange) {
  std::filesystem::create_directory("bugs");
  const Finished made = phalanx("replay extract ambush.phx --out bugs/knight.toml --tick 31,61 --unit 3");
  EXPECT_THAT(made.out, HasSubstr("It passes, on the recorded hash."));
  EXPECT_EQ(phalanx("test bugs").exit, 0);
  std::string text = read("bugs/knight.toml");
  // Four arrows of 18 and two pulses of 2, less the shield.
  EXPECT_THAT(text, HasSubstr("{ tick = 31, unit = 3, hp = 29, "));
  EXPECT_THAT(text, HasSubstr(R"({ tick = 40, unit = 3, cast = "roar" })"));
  write("bugs/knight.toml", text.replace(text.find("attack = 40"), 11, "attack = 41"));
  EXPECT_EQ(phalanx("test bugs").exit, 1);
}

TEST_F(Extract, NeverOverwritesAndWritesNothingForBadInput) {
  const std::string scenario = read("ambush.toml");
  EXPECT_EQ(phalanx("replay extract ambush.phx").exit, 2);
  EXPECT_EQ(read("ambush.toml"), scenario);
  EXPECT_EQ(phalanx("replay extract ambush.phx --out new.toml --tick 62").exit, 2);
  EXPECT_EQ(phalanx("replay extract ambush.phx --out new.toml --unit 4").exit, 2);
  EXPECT_FALSE(std::filesystem::exists("new.toml"));
}

TEST_F(Extract, KeepsAnyNameAndMetaAndCanIncludeALivingPack) {
  write_duel("odd.toml", R"([unit."騎士 \"'\\ x"]
meta = { "a.b" = [-0.5, 1e9, { deep = true }, {}], text = "two\nlines" })");
  const nlohmann::json run = phalanx("run odd.toml --record odd.phx --json").json();
  phalanx("replay extract odd.phx --out again.toml");
  EXPECT_EQ(phalanx("run again.toml --json").json(), run);

  phalanx("run " + in_source("content/packs/autobattler/demo.toml") + " --record demo.phx");
  EXPECT_THAT(
      phalanx("replay extract demo.phx --include " + in_source("content/packs/autobattler/rules")).out,
      HasSubstr("on the recorded hash"));
  EXPECT_THAT(read("demo.toml"), Not(HasSubstr("[unit.")));
}

TEST_F(Extract, KeepsTheGearThatASpawnWearsAsBalanceDoes) {
  write("armed.toml", R"(spawn = [
  { unit = "dummy", team = 1, at = [0, 0], attack = 1, equipped = ["axe"] },
  { unit = "dummy", team = 2, at = [1.2, 0] },
]
[unit.dummy]
[item.axe]
equip = "sharp"
[effect.sharp]
components = [{ kind = "modifier", attribute = "attack", add = 99 }])");
  EXPECT_EQ(phalanx("run armed.toml --record armed.phx --json").json()["ticks"], 1);
  EXPECT_THAT(phalanx("replay extract armed.phx --out again.toml").out, HasSubstr("on the recorded hash"));
  EXPECT_THAT(read("again.toml"), HasSubstr(R"(equipped = ["axe"])"));
  write("patch/axe.toml", R"([effect.sharp]
components = [{ kind = "modifier", attribute = "attack", add = 149 }])");
  const nlohmann::json trials =
      phalanx("balance armed.toml --runs 1 --against patch --json").json()["trials"];
  EXPECT_EQ(trials[0]["units"][0]["dealt"], 100);
  EXPECT_EQ(trials[1]["units"][0]["dealt"], 150);
}

TEST_F(Extract, EveryShippedScenarioComesBackWithItsRulesAndItsHash) {
  for (const std::filesystem::path& file : shipped_scenarios()) {
    const nlohmann::json run =
        phalanx("run '" + file.string() + "' --ticks 320 --record it.phx --json").json();
    std::filesystem::remove("it.toml");
    EXPECT_THAT(phalanx("replay extract it.phx").out, HasSubstr("on the recorded hash")) << file;
    EXPECT_EQ(phalanx("run it.toml --json --ticks 0").json()["rules_hash"], run["rules_hash"]) << file;
  }
}

}  // namespace
}  // namespace phalanx::tools
