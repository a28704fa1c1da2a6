#include "server/seat_support.hpp"

namespace phalanx::testing {
namespace {

TEST(SeatJoining, AHelloGetsItsSeatOrItsTeamsFirstFreeOneAndTheMatchWaitsForAll) {
  FakeNetwork network(served_scenario("allies"), {});
  const FakeClient& fourth = network.connect(hello_in(4));
  EXPECT_EQ(welcome_of(fourth).seat(), 4);
  EXPECT_EQ(welcome_of(fourth).team(), 2);
  EXPECT_EQ(welcome_of(network.connect(hello_as(2))).seat(), 3);
  EXPECT_EQ(network.connect(hello_as(2)).refusal(), v1::REASON_SEAT_TAKEN);
  EXPECT_EQ(network.connect(hello_in(4)).refusal(), v1::REASON_SEAT_TAKEN);
  EXPECT_EQ(network.connect(hello_in(5)).refusal(), v1::REASON_BAD_SEAT);
  EXPECT_EQ(network.connect(hello_as(3)).refusal(), v1::REASON_BAD_SEAT);
  EXPECT_EQ(welcome_of(network.connect(hello_as(1))).seat(), 1);
  EXPECT_EQ(standing_of(fourth), v1::PHASE_WAITING);
  EXPECT_EQ(welcome_of(network.connect(framed(mirror_hello()))).seat(), 2);
  EXPECT_EQ(standing_of(fourth), v1::PHASE_RUNNING);
  EXPECT_EQ(welcome_of(network.connect(framed(mirror_hello()))).seat(), 0);
}

TEST(SeatJoining, AClientThatNamesOnlyItsTeamGetsItsOwnSeatBack) {
  FakeNetwork network(served_scenario("allies"));
  const std::string hello = hello_as(1, [](v1::Hello& each) { each.set_client_id(9); });
  FakeClient& first = network.connect(hello_as(1));
  const FakeClient& second = network.connect(hello);
  network.hang_up(first);
  EXPECT_EQ(welcome_of(network.connect(hello)).seat(), 2);
  EXPECT_EQ(second.refusal(), v1::REASON_REPLACED);
}

TEST(SeatJoining, ATokenOpensItsSeatOnlyToAHelloThatAsksForItsTeam) {
  FakeNetwork network(served_scenario("allies"));
  const auto join = [&](std::uint64_t client, std::int32_t team) {
    network.match().join(server::ClientId{client},
                         {.team = sim::Team{team},
                          .seat = sim::SeatId{2},
                          .is_vouched_for = true,
                          .frames = proto::FrameReader()},
                         network.now);
    network.settle();
  };
  join(100, 2);
  EXPECT_THAT(network.counts.refusals, ElementsAre("token_other_seat"));
  join(101, 1);
  EXPECT_EQ(network.match().view().clients.at(0).seat, sim::SeatId{2});
}

TEST(SeatJoining, AComputersSeatCannotBeTakenAndIsNotWaitedFor) {
  FakeNetwork network(with_computers(served_scenario("allies"), {1, 3, 4}), {});
  EXPECT_EQ(network.connect(hello_in(1)).refusal(), v1::REASON_BAD_SEAT);
  EXPECT_EQ(network.connect(hello_as(2)).refusal(), v1::REASON_BAD_SEAT);
  const FakeClient& player = network.connect(framed(mirror_hello()));
  const v1::Welcome welcome = welcome_of(player);
  EXPECT_EQ(welcome.seat(), 2);
  EXPECT_EQ(standing_of(player), v1::PHASE_RUNNING);
  std::vector<std::tuple<int, int, bool>> seats;
  for (const v1::SeatInfo& seat : welcome.seats())
    seats.emplace_back(seat.number(), seat.team(), seat.computer());
  EXPECT_THAT(seats, ElementsAre(std::tuple(1, 1, true), std::tuple(2, 1, false), std::tuple(3, 2, true),
                                 std::tuple(4, 2, true)));
}

TEST(SeatJoining, AMatchOfComputersStartsAtOnceAndNobodyForfeitsIt) {
  FakeNetwork network(with_computers(quiet_for(90), {1, 2}), {.abandon_after = 1s});
  network.tick(10);
  network.restart();
  network.run_to_end();
  EXPECT_EQ(result_of(network).last_tick.count, 90);
  EXPECT_EQ(proved_ending(network), "time_up");
}

TEST(SeatJoining, TheBackendsMetaReachesEveryClientAlsoAfterARestart) {
  server::MatchSpec spec{.id = "named", .scenario = served_scenario("allies")};
  spec.meta.set("round", sim::Node::make_integer(3));
  spec.seat_meta[sim::SeatId{2}].set("name", sim::Node::make_text("Ada"));
  FakeNetwork network(spec);
  network.restart();
  const v1::Welcome welcome = welcome_of(network.connect(hello_as(0)));
  EXPECT_EQ(sim::encode(proto::read_meta_table(welcome.meta())), sim::encode(spec.meta));
  EXPECT_THAT(welcome.seats(0).meta(), IsEmpty());
  EXPECT_EQ(welcome.seats(1).meta(0).text(), "Ada");
}

}  // namespace
}  // namespace phalanx::testing
