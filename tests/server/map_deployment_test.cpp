#include "server/match_support.hpp"

namespace phalanx::testing {
namespace {

/// A match whose players are deploying.
class DeployingOnAMap {
 public:
  explicit DeployingOnAMap(const std::string& scenario)
      : network_(served_scenario(scenario), {.wait_for_clients = 2}) {
    for (const std::int32_t team : {1, 2}) players_.push_back(&network_.connect(hello_as(team)));
  }

  /// Each is a unit, x and y. It gives the refusal, or nothing.
  std::string place(std::int32_t team, std::initializer_list<std::array<std::int32_t, 3>> units) {
    v1::ClientMessage message;
    for (const auto& [unit, x, y] : units) {
      v1::PlacedUnit& placed = *message.mutable_placement()->add_units();
      placed.set_unit(unit);
      placed.set_x(x);
      placed.set_y(y);
    }
    network_.say(*players_.at(team - 1), framed(message));
    return seen_by(team).refusal();
  }

  [[nodiscard]] v1::Deployment seen_by(std::int32_t team) const {
    return last_heard(*players_.at(team - 1), Said::kDeployment).deployment();
  }

  /// Plays the match, and gives each unit's x and y on tick 0.
  std::vector<std::pair<sim::Cell, sim::Cell>> start() {
    v1::ClientMessage ready;
    ready.mutable_placement()->set_ready(true);
    for (FakeClient* player : players_) network_.say(*player, framed(ready));
    network_.run_to_end();
    EXPECT_EQ(proved_ending(network_), "time_up");
    proto::MemorySource recording(network_.disk.bytes);
    proto::Playback playback(recording);
    EXPECT_TRUE(playback.seek({0}));
    const auto x = playback.state().column("units", "x");
    std::vector<std::pair<sim::Cell, sim::Cell>> places;
    places.reserve(x.size());
    for (std::size_t row = 0; row < x.size(); ++row)
      places.emplace_back(x[row], playback.state().column("units", "y")[row]);
    return places;
  }

 private:
  FakeNetwork network_;
  std::vector<FakeClient*> players_;
};

using ::testing::Pair;

TEST(MapDeployment, APlacementSnapsToItsCellsCentreAndTwoUnitsSwapInOne) {
  DeployingOnAMap match("board");
  EXPECT_EQ(match.place(1, {{1, 2300, 700}}), "");
  EXPECT_EQ(match.seen_by(1).units(0).x(), 2000);
  EXPECT_EQ(match.seen_by(1).units(0).y(), 1000);
  EXPECT_EQ(match.place(1, {{2, 1600, 1400}}), "units 1 and 2 would be on one cell");
  EXPECT_EQ(match.place(1, {{1, 0, 1000}, {2, 1600, 1400}}), "");
  EXPECT_EQ(match.place(1, {{3, 0, 1000}}), "") << "a unit with no body takes no cell";
  EXPECT_EQ(match.place(2, {{4, 4500, 0}}), "") << "a border counts to the cell ahead";
  EXPECT_THAT(match.start(),
              ElementsAre(Pair(0, 1000), Pair(2000, 1000), Pair(0, 1000), Pair(4000, 0), Pair(2000, 2000)));
}

TEST(MapDeployment, APlaceWhereTheUnitCannotStandIsRefusedWithItsCause) {
  DeployingOnAMap match("board");
  EXPECT_EQ(match.place(1, {{1, 1200, 0}}), "unit 1 would be at 1, 0, on 'wall', where it cannot stand");
  EXPECT_EQ(match.place(1, {{1, 1000, 1000}}), "unit 1 would be at 1, 1, on 'water', where it cannot stand");
  EXPECT_EQ(match.place(1, {{3, 1000, 1000}}), "");
  EXPECT_EQ(match.place(1, {{1, -600, 0}}), "unit 1 would be at -0.6, 0, outside the map");
  EXPECT_THAT(match.place(1, {{1, INT32_MIN, INT32_MAX}}), HasSubstr("outside the map"));
  EXPECT_EQ(match.place(1, {{1, 3600, 0}}), "unit 1 would be at 4, 0, outside your zone");
}

TEST(MapDeployment, ACellThatAnotherTeamCouldUseIsRefusedWhateverThatTeamHasDone) {
  DeployingOnAMap match("board");
  EXPECT_THAT(match.place(1, {{1, 3000, 1000}}), HasSubstr("not your team's alone"));
  EXPECT_THAT(match.place(2, {{4, 3000, 1000}}), HasSubstr("not your team's alone"));
  EXPECT_THAT(match.place(1, {{1, 2000, 2000}}), HasSubstr("not your team's alone"));
}

TEST(MapDeployment, WithFreeMovementATeamThatTurnsRoundStillStarts) {
  DeployingOnAMap match("walled");
  EXPECT_THAT(match.place(1, {{1, 1500, 0}}), HasSubstr("on 'wall'"));
  EXPECT_EQ(match.place(1, {{1, 7750, 250}}), "");
  EXPECT_THAT(match.start(), ElementsAre(Pair(7750, 250), Pair(1501, 0), Pair(3000, 0)));
}

}  // namespace
}  // namespace phalanx::testing
