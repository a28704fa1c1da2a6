#include "server/admin_fixture.hpp"
#include "store/result_json.hpp"

namespace phalanx::server {
namespace {

class SeatRequests : public AdminTest {
 protected:
  void SetUp() override {
    AdminTest::SetUp();
    write("packs/guild/lane.toml", R"(include = ['rules']
      seat = [{ team = 1 }, { team = 1 }, { team = 2, player = 'computer' }]
      spawn = [
        { unit = 'archer', team = 1, seat = 1, at = [-9, 0], count = 3, after = '5s' },
        { unit = 'knight', team = 1, seat = 1, at = [-1, 0] },
        { unit = 'knight', team = 1, seat = 2, at = [-1, 2] },
        { unit = 'knight', team = 1, seat = 0, at = [-1, 4] },
        { unit = 'archer', team = 2, at = [9, 0], every = '5s' },
      ]
      command = [{ tick = 1, units = [1, 2, 3], stop = true }])");
  }

  [[nodiscard]] Reply create_lane(const std::string& keys) const {
    return create("m1", R"({"scenario": "guild/lane", )" + keys + "}");
  }

  /// Gives the seat of each unit of tick 0.
  [[nodiscard]] std::vector<sim::Cell> owners() const {
    const content::Scenario& scenario = host.matches.at("m1").scenario;
    const sim::Battle battle(scenario.rules, scenario.setup);
    const auto seats = battle.state().column("units", "seat");
    return {seats.begin(), seats.end()};
  }
};

TEST_F(SeatRequests, AnySeatCanBeGivenToTheComputerOrAHumanAndOnlyHumansGetTokens) {
  const Reply reply = create_lane(R"("policy": {"stand_in_after_seconds": 2.5},
      "seats": [{"seat": 3, "player": "human"}, {"seat": 2, "player": "computer"}])");
  ASSERT_EQ(reply.status, 201) << reply.text;
  const json seats = reply.body().at("seats");
  EXPECT_EQ(seats.at(1), json::parse(R"({"seat": 2, "team": 1, "token": null})"));
  EXPECT_EQ(opened_by(seats.at(2).at("token")), "m1 3");
  EXPECT_EQ(host.matches.at("m1").policy.stand_in_after.count(), 2500);
  EXPECT_THAT(call("POST", "/v1/matches/m1/tokens", R"({"seat": 2})").error(),
              HasSubstr("the computer plays"));
  const json match = call("GET", "/v1/matches/m1").body();
  EXPECT_EQ(match.at("seats"), json::parse("[1, 2, 3]"));
  EXPECT_EQ(match.at("players").at(1),
            json::parse(R"({"seat": 2, "team": 1, "player": "computer", "conceded": null})"));
}

TEST_F(SeatRequests, AScenarioWithNoSeatsCanBePlayedAgainstTheComputer) {
  ASSERT_EQ(create("m1", R"({"seats": [{"seat": 1, "player": "human"}, {"seat": 2, "player": "computer"}]})")
                .status,
            201);
  EXPECT_EQ(host.matches.at("m1").scenario.setup.seats.at(1).player, sim::Player::computer);
}

TEST_F(SeatRequests, MetaIsKeptForTheMatchAndEachSeat) {
  ASSERT_EQ(create_lane(R"("meta": {"round": 3}, "seats": [{"seat": 2, "meta": {"name": "Ada"}}])").status,
            201);
  const MatchSpec& spec = host.matches.at("m1");
  EXPECT_EQ(spec.meta.find("round")->number, 3);
  EXPECT_EQ(spec.seat_meta.at(sim::SeatId{2}).find("name")->text, "Ada");
}

TEST_F(SeatRequests, EachMistakeIsRefusedByName) {
  const auto meta_of = [](std::size_t bytes) {
    return R"("meta": {"a": ")" + std::string(bytes, 'x') + "\"}";
  };
  const std::string knight = R"("type": "knight", "at": [0, 0])";
  for (const auto& [keys, complaint] : std::vector<std::pair<std::string, std::string>>{
           {R"("seats": [{"seat": 4}])", "seats[0]: 'seat' is 4, and the scenario has no such seat"},
           {R"("seats": [{"seat": 1}, {"seat": 1}])", "seats[1]: 'seat' is listed already"},
           {R"("seats": [{"seat": 1, "player": "stand_in"}])", "'player'"},
           {R"("meta": [1])", "'meta' must be an object"},
           {meta_of(16'370), "takes 16385 bytes, and may take 16384"},
           {R"("seats": [{"seat": 1, )" + meta_of(2034) + "}]", "takes 2049 bytes, and may take 2048"},
           {R"("rosters": [{"seat": 3, "team": 1, "units": []}])", "the seat is of team 2"},
           {R"("rosters": [{"team": 1, "units": []}, {"seat": 2, "units": []}])", "has a roster already"},
           {R"("rosters": [{"team": 1, "units": [{"seat": 3, )" + knight + "}]}]", "a seat of team 2"},
           {R"("rosters": [{"seat": 1, "units": [{"seat": 2, )" + knight + "}]}]", "a seat's own roster"}}) {
    const Reply reply = create_lane(keys);
    EXPECT_EQ(reply.status, 400) << complaint;
    EXPECT_THAT(reply.error(), HasSubstr(complaint));
  }
}

TEST_F(SeatRequests, ASeatsRosterReplacesItsOwnArmyAloneAndReferencesSkipLaterSpawns) {
  ASSERT_EQ(
      create_lane(
          R"("rosters": [{"seat": 2, "units": [{"type": "archer", "at": [-3, 0], "reference": "ada"}]}])")
          .status,
      201);
  const MatchSpec& spec = host.matches.at("m1");
  EXPECT_THAT(owners(), ElementsAre(1, 0, 3, 2));
  EXPECT_THAT(spec.references, ElementsAre("", "", "", "ada"));
  EXPECT_THAT(spec.scenario.script.at(0).command.units, ElementsAre(sim::UnitId{1}, sim::UnitId{2}));
}

TEST_F(SeatRequests, ATeamsRosterGivesEachUnitItsSeatAndLeavesTheWavesAndNobodysUnits) {
  ASSERT_EQ(create_lane(R"("rosters": [{"team": 1, "units": [{"type": "archer", "at": [-3, 0], "seat": 2},
      {"type": "archer", "at": [-3, 2]}, {"type": "archer", "at": [-3, 4], "seat": 0}]}])")
                .status,
            201);
  EXPECT_THAT(owners(), ElementsAre(0, 3, 2, 1, 0));
  EXPECT_TRUE(host.matches.at("m1").scenario.setup.spawns.at(0).comes_later());
}

TEST_F(SeatRequests, AStoredResultKeepsItsSeatsAndEachUnitsOwner) {
  ASSERT_TRUE(host.results.put(
      {.id = "m1",
       .units = {{.id = sim::UnitId{1}, .team = sim::Team{1}, .seat = sim::SeatId{2}},
                 {.id = sim::UnitId{2}, .team = sim::Team{1}}},
       .seats = {{sim::SeatId{2}, sim::Team{1}, sim::Player::stand_in, EndReason::abandoned}}}));
  const json result = call("GET", "/v1/matches/m1/result").body();
  EXPECT_EQ(result.at("seats"),
            json::parse(R"([{"seat": 2, "team": 1, "player": "stand_in", "conceded": "abandoned"}])"));
  EXPECT_EQ(result.at("units").at(0).at("seat"), 2);
  EXPECT_EQ(result.at("units").at(1).at("seat"), nullptr);
  EXPECT_EQ(call("GET", "/v1/results").body().at("results").at(0).at("seats"), result.at("seats"));
}

TEST(SeatResults, ASummonerAndAConversionAreKeptAndOtherwiseLeftOut) {
  UnitResult unit{.id = sim::UnitId{3}, .team = sim::Team{1}};
  EXPECT_FALSE(unit_json(unit).contains("summoner") || unit_json(unit).contains("converted_to"));
  unit.summoner = sim::UnitId{1};
  unit.converted_to = sim::Team{2};
  const UnitResult read = unit_from_json(unit_json(unit));
  EXPECT_EQ(std::pair(read.summoner, read.converted_to), std::pair(sim::UnitId{1}, sim::Team{2}));
}

TEST(SeatResults, AUnitOfTheFirstReleaseBelongsToItsTeamsSeat) {
  const UnitResult unit = unit_from_json(Json::parse(
      R"({"id": 1, "reference": "", "type": "a", "team": 2, "alive": true, "hp": 1, "x": 0, "y": 0, "dealt": 0})"));
  EXPECT_EQ(unit.seat, sim::SeatId{2});
}

}  // namespace
}  // namespace phalanx::server
