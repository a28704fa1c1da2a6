#include "server/match_support.hpp"

namespace phalanx::testing {
namespace {

std::string hello_from(std::int32_t team, std::uint64_t client_id) {
  return hello_as(team, [&](v1::Hello& hello) { hello.set_client_id(client_id); });
}

TEST(Rejoin, ATokenReplacesAConnectionThatStillLooksAlive) {
  FakeNetwork network(quiet_for(600));
  const FakeClient& old = network.connect(hello_as(1));
  const FakeClient& vouched = network.connect(hello_as(1, [](v1::Hello& hello) { hello.set_token("t"); }));
  EXPECT_EQ(old.refusal(), v1::REASON_REPLACED);
  EXPECT_FALSE(last_heard(old, Said::kRefusal).refusal().try_again());
  EXPECT_EQ(last_heard(vouched, Said::kWelcome).welcome().team(), 1);
  network.match().receive(old.id, request(1, stop_unit(1)), network.now);
  network.match().leave(old.id, network.now);
  EXPECT_EQ(network.connect(hello_as(1)).refusal(), v1::REASON_SEAT_TAKEN);
  EXPECT_EQ(network.counts.commands, 0);
}

TEST(Rejoin, WithoutATokenOnlyTheSameClientReplacesItself) {
  FakeNetwork network(quiet_for(600), {}, {.max_spectators = 1});
  for (const std::int32_t team : {2, 0}) {
    const FakeClient& old = network.connect(hello_from(team, 50 + team));
    EXPECT_TRUE(network.connect(hello_from(team, 9)).is_closed);
    EXPECT_FALSE(old.is_closed);
    v1::ClientMessage any_seat = mirror_hello();
    any_seat.mutable_hello()->set_client_id(50 + team);
    const FakeClient& again = network.connect(framed(any_seat));
    EXPECT_EQ(old.refusal(), v1::REASON_REPLACED);
    EXPECT_FALSE(again.is_closed);
    EXPECT_EQ(last_heard(again, Said::kWelcome).welcome().team(), team);
  }
}

TEST(Rejoin, TheWelcomeHasTheSeatsOwnFatesThatTheClientLacks) {
  FakeNetwork network(quiet_for(600));
  FakeClient& first = network.connect(hello_as(1) + request(1, stop_unit(1)) + request(2, stop_unit(2)));
  FakeClient& other = network.connect(hello_as(2) + request(5, stop_unit(2)));
  network.tick(2);
  network.say(other, request(6, stop_unit(2)));
  network.say(first, request(3, {.kind = sim::CommandKind::apply}) + request(4, stop_unit(1)));
  network.hang_up(first);

  const FakeClient& second =
      network.connect(hello_as(1, [](v1::Hello& h) { h.set_last_judged_sequence(1); }));
  const Said said = last_heard(second, Said::kWelcome);
  std::vector<std::tuple<std::uint64_t, std::int32_t, v1::Verdict>> fates;
  for (const auto& fate : said.welcome().fates())
    fates.emplace_back(fate.sequence(), fate.tick(), fate.verdict());
  EXPECT_THAT(fates, ElementsAre(std::tuple(2, 1, v1::VERDICT_NOT_YOUR_UNIT),
                                 std::tuple(4, 3, v1::VERDICT_UNSPECIFIED)));
}

TEST(Rejoin, ItCostsTheSameHoweverOldTheMatchIs) {
  FakeNetwork network(quiet_for(100'000), {.wait_for_clients = 0});
  network.tick(200);
  const std::size_t early_bytes = network.connect(hello_as(0)).stream.size();
  network.tick(5000);
  EXPECT_EQ(network.connect(hello_as(0)).stream.size(), early_bytes);
  EXPECT_EQ(network.snapshot_jobs, 0);
}

TEST(Rejoin, AMatchThatIsOverWaitsForAPlayerWhoWasCutOffAndShowsThemTheEnd) {
  FakeNetwork network(quiet_for(10));
  FakeClient& cut_off = network.connect(hello_as(1) + request(1, stop_unit(1)));
  network.hang_up(cut_off);
  network.run_to_end();
  network.pass(9s);
  FakeClient& back = network.connect(hello_as(1));
  EXPECT_THAT(kinds_heard(back), ElementsAre(Said::kWelcome, Said::kSnapshot, Said::kStanding, Said::kEnd));
  EXPECT_EQ(last_heard(back, Said::kWelcome).welcome().fates_size(), 1);
  EXPECT_EQ(last_heard(back, Said::kSnapshot).snapshot().hash(), result_of(network).hash);
  EXPECT_FALSE(network.match().is_done());
  network.say(back, goodbye());
  EXPECT_TRUE(network.match().is_done());
}

TEST(Linger, APlayerWhoWasCutOffIsAwaitedForTenSecondsAndASpectatorNotAtAll) {
  for (const std::int32_t team : {0, 1}) {
    FakeNetwork network(quiet_for(10));
    FakeClient& leaver = network.connect(hello_as(team));
    network.run_to_end();
    EXPECT_FALSE(network.match().is_done());
    network.hang_up(leaver);
    network.pass(10s - 1ms);
    EXPECT_EQ(network.match().is_done(), team == 0);
    network.pass(1ms);
    EXPECT_TRUE(network.match().is_done());
  }
}

TEST(Linger, AClientThatStaysAndTalksKeepsTheMatchForAMinuteAtMost) {
  FakeNetwork network(quiet_for(10));
  FakeClient& stayer = network.connect(hello_as(1));
  network.run_to_end();
  for (int second = 1; second <= 60; ++second) {
    ASSERT_FALSE(network.match().is_done());
    network.say(stayer, ping());
    network.pass(1s);
  }
  EXPECT_TRUE(stayer.is_closed);
  EXPECT_TRUE(network.match().is_done());
  const Said late = last_heard(network.connect(hello_as(1)), Said::kRefusal);
  EXPECT_EQ(late.refusal().reason(), v1::REASON_MATCH_OVER);
  EXPECT_EQ(late.refusal().end().hash(), result_of(network).hash);
}

TEST(Heartbeat, ItShowsLagAndRoundTripAndSilenceEndsAConnection) {
  FakeNetwork network(quiet_for(6000));
  FakeClient& player = network.connect(hello_as(1));
  network.pass(10s);
  network.say(player, ping(293, 40'000));
  const server::ClientView view = network.match().view().clients.at(0);
  EXPECT_EQ(view.lag_ticks, 7);
  EXPECT_EQ(view.round_trip, 40ms);
  network.pass(15s - 1ms);
  EXPECT_FALSE(player.is_closed);
  network.pass(1ms);
  EXPECT_EQ(player.refusal(), v1::REASON_IDLE);
  EXPECT_TRUE(last_heard(player, Said::kRefusal).refusal().try_again());
}

}  // namespace
}  // namespace phalanx::testing
