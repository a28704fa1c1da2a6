#include "server/seat_support.hpp"

namespace phalanx::testing {
namespace {

class SeatDeployment : public ::testing::Test {
 protected:
  /// Gives the refusal, which is empty if the placement was taken.
  std::string place(FakeClient& player, std::int32_t unit, std::int32_t x, std::int32_t y) {
    v1::ClientMessage message;
    v1::PlacedUnit& placed = *message.mutable_placement()->add_units();
    placed.set_unit(unit);
    placed.set_x(x);
    placed.set_y(y);
    return seen_by(network.say(player, framed(message))).refusal();
  }

  void get_ready(FakeClient& player) {
    v1::ClientMessage message;
    message.mutable_placement()->set_ready(true);
    network.say(player, framed(message));
  }

  static v1::Deployment seen_by(const FakeClient& fake) {
    return last_heard(fake, Said::kDeployment).deployment();
  }

  static std::vector<std::int32_t> ids_of(const google::protobuf::RepeatedPtrField<v1::PlacedUnit>& units) {
    std::vector<std::int32_t> ids;
    for (const v1::PlacedUnit& unit : units) ids.push_back(unit.unit());
    return ids;
  }

  FakeNetwork network{served_scenario("allies-deployed"), {}, patient_limits};
  FakeClient& first = network.connect(hello_in(1));
  FakeClient& second = network.connect(hello_in(2));
};

TEST_F(SeatDeployment, AlliesMoveOnlyTheirOwnUnitsSeeEachOthersAndMayNotOverlap) {
  EXPECT_THAT(ids_of(seen_by(first).units()), ElementsAre(1));
  EXPECT_THAT(ids_of(seen_by(first).allied_units()), ElementsAre(2, 3));
  for (const std::int32_t unit : {2, 3, 4, 5})
    EXPECT_EQ(place(first, unit, -15'000, 0), "unit " + std::to_string(unit) + " is not yours");
  EXPECT_EQ(place(first, 1, -15'000, 0), "");
  EXPECT_EQ(seen_by(second).allied_units(0).x(), -15'000);
  EXPECT_THAT(place(second, 3, -15'000, 900), HasSubstr("would overlap"));
  EXPECT_EQ(place(second, 3, -15'000, 1000), "");
  EXPECT_THAT(seen_by(network.connect(hello_as(0))).allied_units(), IsEmpty());
}

TEST_F(SeatDeployment, TheComputerIsReadyAtOnceAndATeamWhenAllItsSeatsAre) {
  EXPECT_THAT(seen_by(first).ready_seats(), ElementsAre(3));
  get_ready(second);
  EXPECT_THAT(seen_by(first).ready_seats(), ElementsAre(2, 3));
  EXPECT_THAT(seen_by(first).ready_teams(), ElementsAre(2));
  EXPECT_EQ(place(first, 1, -15'000, 0), "");
  get_ready(first);
  EXPECT_EQ(standing_of(first), v1::PHASE_RUNNING);
}

TEST_F(SeatDeployment, PlacesOutlastARestartAndLaterSpawnsStillCome) {
  EXPECT_EQ(place(second, 3, -12'000, 2000), "");
  get_ready(second);
  network.restart();
  get_ready(network.connect(hello_in(1)));
  network.run_to_end();
  const std::vector<server::UnitResult> units = result_of(network).units;
  ASSERT_EQ(units.size(), 6);
  EXPECT_EQ(units[5].seat, sim::SeatId{1});
  proved_ending(network);

  proto::MemorySource recording(network.disk.bytes);
  proto::Playback playback(recording);
  ASSERT_TRUE(playback.step());
  EXPECT_EQ(playback.state().column("units", "x")[2], -12'000);
  EXPECT_LT(playback.state().column("units", "x")[3], 29'000) << "the computer has left its corner";
}

}  // namespace
}  // namespace phalanx::testing
