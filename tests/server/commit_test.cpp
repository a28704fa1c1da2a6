#include "server/match_support.hpp"

namespace phalanx::testing {
namespace {

TEST(OutputCommit, AnAcknowledgementAndItsTickWaitForThePromiseAndKeepTheirOrder) {
  FakeNetwork network(quiet_for(600));
  FakeClient& player = network.connect(hello_as(1));
  const FakeClient& spectator = network.connect(hello_as(0));
  network.tick(4);
  network.disk.is_stalled = true;
  network.say(player, request(1, stop_unit(1)) + request(1, stop_unit(1)));
  network.tick(2);
  EXPECT_THAT(heard(player, Said::kAcknowledgement), IsEmpty());
  EXPECT_EQ(last_tick_seen(spectator), 4);
  EXPECT_FALSE(network.match().is_stored());

  player.stream.clear();
  player.read_bytes = 0;
  network.disk.is_stalled = false;
  network.settle();
  EXPECT_THAT(kinds_heard(player),
              ElementsAre(Said::kAcknowledgement, Said::kAcknowledgement, Said::kTick, Said::kTick));
  EXPECT_EQ(messages_in(player.stream).at(0).acknowledgement().tick(), 5);
  EXPECT_EQ(last_tick_seen(spectator), 6);
}

TEST(OutputCommit, ADiskThatTakesAThirdOfASecondDelaysNoQuietTick) {
  FakeNetwork network(quiet_for(600));
  const FakeClient& watcher = network.connect(hello_as(0));
  for (int third = 1; third <= 30; ++third) {
    network.disk.is_stalled = true;
    network.tick(10);
    ASSERT_EQ(last_tick_seen(watcher), 10 * third);
    network.disk.is_stalled = false;
    network.settle();
  }
  EXPECT_EQ(network.now, server::Time(10s));
  EXPECT_EQ(network.counts.lateness, 0ns);
}

TEST(OutputCommit, AStalledDiskPausesTheMatchAtItsHorizonAndItGoesOnWithoutABurst) {
  FakeNetwork network(quiet_for(600), {.wait_for_clients = 1}, patient_limits);
  FakeClient& player = network.connect(hello_as(1));
  network.disk.is_stalled = true;
  network.pass(1min);
  const std::int32_t stalled_on = last_tick_seen(player);
  EXPECT_THAT(stalled_on, ::testing::AllOf(::testing::Ge(29), ::testing::Le(30)));
  EXPECT_EQ(network.match().view().phase, Phase::stalled);
  EXPECT_EQ(standing_of(player), v1::PHASE_STALLED);

  network.say(player, request(1, stop_unit(1)) + ping());
  EXPECT_EQ(last_heard(player, Said::kPong).pong().stamp(), 77);
  EXPECT_THAT(heard(player, Said::kAcknowledgement), IsEmpty());

  network.disk.is_stalled = false;
  network.settle();
  EXPECT_EQ(standing_of(player), v1::PHASE_RUNNING);
  EXPECT_EQ(last_tick_seen(player), stalled_on);
  network.pass(1s);
  EXPECT_EQ(last_tick_seen(player), stalled_on + 30);
}

TEST(OutputCommit, TheHorizonMovesOnWithACommandsWrite) {
  FakeNetwork network(quiet_for(600), {.wait_for_clients = 1}, patient_limits);
  FakeClient& player = network.connect(hello_as(1));
  network.tick(10);
  const std::int32_t commanded_on = last_tick_seen(player);
  network.say(player, request(1, stop_unit(1)));
  network.disk.is_stalled = true;
  network.pass(1min);
  EXPECT_THAT(last_tick_seen(player) - commanded_on, ::testing::AllOf(::testing::Ge(29), ::testing::Le(30)));
}

TEST(OutputCommit, AStalledMatchWritesOneTicksCommandsAndDropsAClientThatPilesUpAnswers) {
  FakeNetwork network(quiet_for(600), {.wait_for_clients = 1}, {.max_send_queue_bytes = 10'000});
  FakeClient& player = network.connect(hello_as(1));
  network.disk.is_stalled = true;
  network.pass(2s);
  for (std::uint64_t sequence = 1; sequence <= 1000; ++sequence) {
    network.say(player, request(sequence, stop_unit(1)));
  }
  EXPECT_EQ(network.counts.commands, 64);
  EXPECT_EQ(player.refusal(), v1::REASON_TOO_SLOW);
}

TEST(OutputCommit, AJoinerHearsNothingBeforeAWelcomeThatIsSafeToGive) {
  FakeNetwork network(quiet_for(600));
  FakeClient& first = network.connect(hello_as(1));
  network.disk.is_stalled = true;
  network.say(first, request(1, stop_unit(1)));
  network.hang_up(first);
  const FakeClient& second = network.connect(hello_as(1) + ping());
  EXPECT_EQ(second.stream, "");
  network.disk.is_stalled = false;
  network.settle();
  EXPECT_THAT(kinds_heard(second),
              ElementsAre(Said::kWelcome, Said::kSnapshot, Said::kStanding, Said::kPong));
  EXPECT_EQ(last_heard(second, Said::kWelcome).welcome().last_sequence(), 1);
}

TEST(OutputCommit, TheEndAndTheResultWaitForTheEnding) {
  FakeNetwork network(quiet_for(10));
  const FakeClient& player = network.connect(hello_as(1));
  network.disk.is_stalled = true;
  network.tick(10);
  EXPECT_EQ(last_tick_seen(player), 10);
  EXPECT_THAT(heard(player, Said::kEnd), IsEmpty());
  EXPECT_FALSE(network.result);
  EXPECT_NE(network.match().view().phase, Phase::over);

  network.disk.is_stalled = false;
  network.settle();
  EXPECT_EQ(last_heard(player, Said::kEnd).end().reason(), v1::END_REASON_FINISHED);
  EXPECT_EQ(network.match().view().phase, Phase::over);
  EXPECT_EQ(proved_ending(network), "time_up");
}

TEST(OutputCommit, ASnapshotIsRebuiltOnlyFromWhatIsStored) {
  FakeNetwork network(quiet_for(600));
  FakeClient& player = network.connect(hello_as(1));
  network.tick(5);
  network.disk.is_stalled = true;
  network.say(player, snapshot_request(3));
  EXPECT_EQ(network.snapshot_jobs, 0);
  network.disk.is_stalled = false;
  network.settle();
  EXPECT_EQ(last_heard(player, Said::kSnapshot).snapshot().tick(), 3);
}

}  // namespace
}  // namespace phalanx::testing
