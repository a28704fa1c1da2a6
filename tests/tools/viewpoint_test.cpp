#include "tools/program.hpp"

namespace phalanx::tools {
namespace {

using nlohmann::json;

/// The scenario's first lines say what happens on which tick.
class WithDusk : public WithProgram {
 protected:
  void SetUp() override {
    WithProgram::SetUp();
    ASSERT_EQ(phalanx("run " + in_source("tests/client/dusk.toml") + " --record dusk.phx").exit, 0);
  }
};

TEST_F(WithDusk, TheWholeBattleSaysWhoSeesEachUnit) {
  EXPECT_EQ(phalanx("replay show dusk.phx --tick 7").json()["units"][1]["seen_by"],
            json::parse(R"([{"team":1,"view_id":4,"since":2},{"team":2,"view_id":2,"since":0}])"));
  const json rogue = phalanx("replay explain dusk.phx --unit 2 --json").json();
  std::string story;
  for (const json& row : rogue["sight"]) {
    if (row["team"] == 1) story += row["tick"].dump() + " " + row["sight"].get<std::string>() + "; ";
  }
  EXPECT_EQ(story, "2 comes into sight; 20 leaves sight; 40 is found dead; ");
  EXPECT_THAT(phalanx("replay explain dusk.phx --unit 1").out, HasSubstr("Team 1 never saw it."));
}

TEST_F(WithDusk, AViewHasBothIdsAndNullForWhatItHides) {
  json seen = phalanx("replay show dusk.phx --tick 6 --team 1").json();
  ASSERT_EQ(seen["units"].size(), 4);
  EXPECT_EQ(seen["units"][3]["true_id"], 2);
  EXPECT_EQ(seen["units"][3]["attributes"].at("gold"), nullptr);
  EXPECT_EQ(seen["units"][0]["attributes"]["gold"], 3);
  EXPECT_EQ(seen["events"][0]["true_source"], 2);
  EXPECT_EQ(seen["events"][0].at("x"), nullptr);

  seen = phalanx("replay show dusk.phx --tick 45 --team 1").json();
  EXPECT_EQ(seen["sight"][1], "..-----####################.........####");
  EXPECT_EQ(seen["sightings"][3]["status"], "dead");
}

TEST_F(WithDusk, ATeamIsNotToldOfADeathInTheDark) {
  const std::string deaths = phalanx("replay events dusk.phx --team 1 --kind death").out;
  EXPECT_THAT(deaths, AllOf(HasSubstr(R"("true_target":4)"), Not(HasSubstr("rogue"))));
  EXPECT_THAT(phalanx("replay events dusk.phx --team 1 --csv").out, HasSubstr(",true_source,true_target,"));
  EXPECT_THAT(
      phalanx("replay explain dusk.phx --team 1 --unit 4 --tick 35").out,
      AllOf(HasSubstr("begins to cast chant with a hidden aim"),
            HasSubstr("As team 1 saw it: rogue 4 (true 2) of team 2 was last seen at (5, 1) on tick 20")));
}

TEST_F(WithDusk, AViewThatIsNotThereIsRefused) {
  write_duel("duel.toml");
  ASSERT_EQ(phalanx("run duel.toml --record duel.phx").exit, 0);
  for (const std::string command : {"show --tick 0", "events", "explain --unit 1", "view --out page.html"}) {
    const Finished no_team = phalanx("replay " + command + " dusk.phx --team 3");
    EXPECT_EQ(no_team.exit, 2) << command;
    EXPECT_THAT(no_team.err, HasSubstr("dusk.phx: --team: the battle has no team 3; its teams are 1, 2"));
    EXPECT_THAT(phalanx("replay " + command + " duel.phx --team 1").err, HasSubstr("the battle has no fog"));
  }
}

}  // namespace
}  // namespace phalanx::tools
