#include "content/loading.hpp"
#include "phalanx/content/survey.hpp"

namespace phalanx::content {
namespace {

class Players : public Loading {
 protected:
  static std::vector<std::string> checked(const std::string& text) {
    write_main(text);
    const std::vector<std::filesystem::path> paths{"main.toml"};
    sim::Diagnostics diagnostics;
    check(survey(paths, diagnostics), sim::Registry(), diagnostics);
    return lines_of(diagnostics);
  }
};

TEST_F(Players, MaySendEveryCommandButApplyUnlessTheScenarioListsThem) {
  using enum sim::CommandKind;
  EXPECT_EQ(load("").player_commands, ~sim::bit(apply));
  EXPECT_EQ(load("player_commands = ['move', 'cast']").player_commands,
            sim::bit(move) | sim::bit(cast) | sim::bit(cast_at));
  EXPECT_EQ(load("player_commands = []").player_commands, 0U);
}

TEST_F(Players, ADeploymentHasItsTimeInTicksAndItsCornersInOrder) {
  EXPECT_FALSE(load("").deployment);
  const Deployment deployment =
      load("[deployment]\ntime = '2s'\nzones = [{ team = 1, from = [3, -1.5], to = [-2, 4] }]")
          .deployment.value_or(Deployment{});
  EXPECT_EQ(deployment.ticks, 2 * 30);
  ASSERT_EQ(deployment.zones.size(), 1U);
  EXPECT_EQ(deployment.zones[0].team, sim::Team{1});
  EXPECT_EQ(deployment.zones[0].low, (sim::Point{{-2000}, {-1500}}));
  EXPECT_EQ(deployment.zones[0].high, (sim::Point{{3000}, {4000}}));
}

TEST_F(Players, KeysThatMakeNoSenseAreErrors) {
  const std::string zone = "{ team = 1, from = [0, 0], to = [1, 1] }";
  const std::string same_zone_twice = zone + ", " + zone;
  const auto deployment = [](const std::string& time, const std::string& zones) {
    return "deployment = { time = '" + time + "', zones = [" + zones + "] }";
  };
  for (const auto& [text, complaint] : std::vector<std::pair<std::string, std::string>>{
           {"player_commands = ['mvoe']", "did you mean 'move'"},
           {"player_commands = ['apply']", "only scenarios may"},
           {"deployment = 3", "must be a table"},
           {"deployment = { time = '1s' }", "needs 'zones'"},
           {"deployment = { zones = [" + zone + "] }", "needs 'time'"},
           {deployment("permanent", zone), "'time' must be a time"},
           {deployment("1s", ""), "must have a zone"},
           {deployment("1s", same_zone_twice), "second zone for team 1"},
           {deployment("1s", "{ team = 1, from = [0, 0] }"), "needs 'to'"}}) {
    EXPECT_THAT(messages(text), ElementsAre(AllOf(StartsWith("main.toml:2: error:"), HasSubstr(complaint))));
  }
}

TEST_F(Players, CheckWarnsOfAFormationThatReachesOutsideItsZone) {
  const auto with = [](const std::string& formation) {
    return checked(
        "deployment = { time = '1s', zones = [{ team = 2, from = [0, 0], to = [3, 3] }] }\n"
        "[[spawn]]\nunit = 'dummy'\nteam = 2\nat = [0, 0]\n" +
        formation);
  };
  // Rows are 1.5 apart, so the third stands on the zone's edge.
  EXPECT_THAT(with("count = 3"), IsEmpty());
  for (const char* formation : {"count = 4", "count = 4\ncolumns = 4", "jitter = 0.001"}) {
    EXPECT_THAT(
        with(formation),
        ElementsAre("main.toml:3: warning: this spawn reaches outside the deployment zone of team 2"));
  }
}

TEST_F(Players, CheckWarnsOfAZoneForATeamWithNoUnits) {
  EXPECT_THAT(checked("deployment = { time = '1s', zones = [{ team = 2, from = [0, 0], to = [3, 3] }] }"),
              ElementsAre(HasSubstr("team 2 has a deployment zone, but no units")));
}

}  // namespace
}  // namespace phalanx::content
