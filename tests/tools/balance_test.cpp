#include "balance/statistics.hpp"
#include "tools/recorded_ambush.hpp"

namespace phalanx::tools {
namespace {

using Balance = WithAmbush;
using nlohmann::json;

json row_named(const json& rows, const std::string& key, const std::string& name) {
  const auto found =
      std::ranges::find(rows, name, [&](const json& row) { return row[key].get<std::string>(); });
  return found == rows.end() ? json() : *found;
}

TEST(Statistics, IntervalsAreThoseOfTheFormulas) {
  const Estimate half = estimate_rate(50, 100);
  EXPECT_NEAR(half.low, 0.4038, 1e-4);
  EXPECT_NEAR(half.high, 0.5962, 1e-4);
  // With no hits, Wilson's upper bound is z² / (n + z²).
  EXPECT_EQ(estimate_rate(0, 10).low, 0);
  EXPECT_NEAR(estimate_rate(0, 10).high, 3.8415 / 13.8415, 1e-4);
  // 10 / 100, give or take 1.96 × sqrt(21 - 1) / 100.
  EXPECT_NEAR(estimate_change(15, 5, 98).low, 0.1 - 0.08765, 1e-4);
}

TEST_F(Balance, SumsUpDamageAndUptimeByUnitAndEffect) {
  const Finished found = phalanx("balance ambush.toml --runs 4 --json");
  EXPECT_THAT(found.err, HasSubstr("every run ended alike"));
  const json trial = found.json()["trials"][0];
  EXPECT_EQ(row_named(trial["outcomes"], "winner", "team 1")["wins"], 4);
  EXPECT_EQ(row_named(trial["length"], "measure", "median")["ticks"], 61);
  EXPECT_EQ(row_named(trial["units"], "unit", "team 1 archer"), (json{{"unit", "team 1 archer"},
                                                                      {"count", 2},
                                                                      {"dealt", 68.692},
                                                                      {"taken", 0},
                                                                      {"healing", 0},
                                                                      {"uptime", 1},
                                                                      {"survival", 1}}));
  // It acts from tick 2 to tick 61, less the five under the ward.
  EXPECT_EQ(
      row_named(trial["effects"], "effect", "venom"),
      (json{{"effect", "venom"}, {"applied", 6}, {"damage", 10}, {"healing", 0}, {"uptime", 55.0 / 61}}));
}

TEST_F(Balance, CountsTheWinsThatRunGivesOnAnyNumberOfThreads) {
  const std::string demo = in_source("content/packs/autobattler/demo.toml");
  int wins = 0;
  for (int seed = 7; seed < 19; ++seed)
    wins += phalanx("run " + demo + " --json --seed " + std::to_string(seed)).json()["winner"] == 1 ? 1 : 0;
  const Finished alone = phalanx("balance " + demo + " --seed 7 --runs 12 --json --threads 1");
  // Progress shows only on a slow machine.
  EXPECT_THAT(alone.err, ::testing::MatchesRegex("([0-9]+ of 12 battles, [a-z0-9 ]+\n)*"));
  EXPECT_EQ(alone.json()["trials"][0]["outcomes"][0]["wins"], wins);
  EXPECT_EQ(phalanx("balance " + demo + " --seed 7 --runs 12 --json --threads 3").out, alone.out);
}

TEST_F(Balance, PutsTwoPacksSideBySideAndKeepsNamesAsText) {
  write("patch.toml",
        "[unit.knight]\nmax_hp = 999\nattack = 50\nrange = 9\non_hit = ['<script>']\n[effect.'<script>']");
  const Finished found = phalanx("balance ambush.toml --runs 10 --against patch.toml --html report.html");
  EXPECT_EQ(found.exit, 0) << found.err;
  EXPECT_THAT(found.out, AllOf(HasSubstr("B: patch.toml, which changes effect.<script>, unit.knight"),
                               ::testing::ContainsRegex("team 2 +0 +10 +0.0% +100.0%"),
                               ::testing::ContainsRegex("team 2 +\\+100.0")));
  EXPECT_THAT(read("report.html"), AllOf(HasSubstr("&#60;script&#62;"), Not(HasSubstr("<script")),
                                         HasSubstr(R"(class="bar side1" style="width:100.00%")")));
}

TEST_F(Balance, BadInputIsRefusedBeforeAnyBattle) {
  write("typo.toml", "[unit.knight]\nattak = 5");
  EXPECT_THAT(phalanx("balance ambush.toml --against typo.toml").err, HasSubstr("typo.toml:2"));
  for (const char* flags : {"--runs 0", "--runs 99999999", "--against typo.toml", "--html ambush.toml"})
    EXPECT_EQ(phalanx(std::string("balance ambush.toml ") + flags).exit, 2) << flags;
}

}  // namespace
}  // namespace phalanx::tools
