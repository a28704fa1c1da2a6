#include <gmock/gmock.h>

#include "phalanx/proto/convert.hpp"
#include "phalanx/proto/playback.hpp"
#include "support/fake_network.hpp"

namespace phalanx::testing {
namespace {

using sim::CommandKind;
using ::testing::ElementsAre;

sim::Command stop_unit(std::int32_t unit) { return {.kind = CommandKind::stop, .unit = sim::UnitId{unit}}; }

std::string request(std::uint64_t sequence, const sim::Command& command) {
  v1::ClientMessage message;
  message.mutable_command()->set_sequence(sequence);
  *message.mutable_command()->mutable_command() = proto::to_proto(command);
  return framed(message);
}

void order(FakeClient& player, const sim::Command& command) { ASSERT_TRUE(player.session->send(command)); }

std::vector<std::string> verdicts_of(const FakeClient& player) {
  std::vector<std::string> verdicts;
  for (const client::Fate& fate : player.notices.all<client::Fate>()) verdicts.push_back(fate.verdict);
  return verdicts;
}

TEST(Commands, OneIsRecordedThenAcknowledgedThenJudgedOnThatTick) {
  FakeNetwork network(served_scenario("quiet"));
  FakeClient& player = network.join();
  network.tick(4);
  const std::size_t recorded_bytes = network.disk.bytes.size();
  order(player, stop_unit(1));
  network.settle();
  EXPECT_GT(network.disk.bytes.size(), recorded_bytes);
  EXPECT_EQ(player.notices.all<client::Acknowledged>().at(0).tick.count, 5);
  EXPECT_THAT(verdicts_of(player), ElementsAre());

  network.run_to_end();
  EXPECT_THAT(verdicts_of(player), ElementsAre("done"));
  EXPECT_EQ(player.notices.all<client::Fate>().at(0).tick.count, 5);
  proto::MemorySource recording(network.disk.bytes);
  proto::Playback playback(recording);
  ASSERT_TRUE(playback.seek({5}));
  ASSERT_EQ(playback.commands().size(), 1);
  EXPECT_EQ(playback.commands()[0].origin, (proto::CommandOrigin{1, 1}));
}

TEST(Commands, OneThatCannotBeRecordedIsNeverAcknowledged) {
  FakeNetwork network(served_scenario("quiet"));
  FakeClient& player = network.join();
  network.disk.is_full = true;
  order(player, stop_unit(1));
  network.settle();
  EXPECT_TRUE(player.notices.all<client::Acknowledged>().empty());
  EXPECT_EQ(player.notices.ending(), "recording_failed");
}

TEST(Commands, APlayerCannotUseAnothersUnitOrApplyWhateverSenderTheyClaim) {
  const content::Scenario scenario = served_scenario("quiet");
  FakeNetwork network(scenario);
  FakeClient& player = network.join({.team = sim::Team{1}});
  for (const sim::Team claimed : {sim::Team::none, sim::Team{2}}) {
    order(player, {.kind = CommandKind::stop, .sender = claimed, .unit = sim::UnitId{2}});
    order(player, {.kind = CommandKind::apply, .sender = claimed, .unit = sim::UnitId{1}});
  }
  network.run_to_end();
  EXPECT_THAT(verdicts_of(player),
              ElementsAre("not_your_unit", "not_for_players", "not_your_unit", "not_for_players"));
  EXPECT_EQ(player.status().hash, played_offline(scenario).hash());
}

TEST(Commands, ASpectatorsNeverReachTheBattle) {
  FakeNetwork network(served_scenario("quiet"));
  FakeClient& spectator = network.join({.spectate = true, .zstd = false});
  order(spectator, {.kind = CommandKind::apply, .unit = sim::UnitId{1}});
  network.tick();
  EXPECT_THAT(verdicts_of(spectator), ElementsAre("not_a_player"));
  EXPECT_EQ(messages_in(spectator.stream).back().tick().commands_size(), 0);
}

TEST(Commands, ASeatHasSixtyFourATick) {
  FakeNetwork network(served_scenario("quiet"));
  FakeClient& player = network.join();
  for (int i = 0; i < 65; ++i) order(player, stop_unit(1));
  network.tick();
  order(player, stop_unit(1));
  network.tick();
  EXPECT_EQ(std::ranges::count(verdicts_of(player), "too_many_commands"), 1);
  EXPECT_EQ(std::ranges::count(verdicts_of(player), "done"), 65);
}

TEST(Commands, ASequenceNumberRunsOnceAndOutlastsItsConnection) {
  FakeNetwork network(served_scenario("quiet"));
  FakeClient& first =
      network.connect(framed(mirror_hello()) + request(7, stop_unit(1)) + request(7, stop_unit(1)));
  EXPECT_EQ(messages_in(first.stream).back().acknowledgement().refusal(), v1::REASON_STALE_SEQUENCE);
  network.hang_up(first);
  EXPECT_EQ(*network.join().session->send(stop_unit(1)), 8);
}

TEST(Commands, OneWithNoKindOrTooManyArgumentsIsRefusedAtTheDoor) {
  FakeNetwork network(served_scenario("quiet"));
  FakeClient& player = network.connect(framed(mirror_hello()));
  v1::ClientMessage kindless;
  kindless.mutable_command()->set_sequence(1);
  for (const std::string& bytes :
       {framed(kindless), request(2, {.arguments = std::vector<sim::Fixed>(17)})}) {
    player.to_server = bytes;
    network.settle();
    EXPECT_EQ(messages_in(player.stream).back().acknowledgement().refusal(), v1::REASON_MALFORMED);
  }
  EXPECT_FALSE(player.is_closed);
}

TEST(Commands, OneByteAWriteAndAHundredFramesAWriteGiveTheSameBytesBack) {
  const auto answer = [](std::size_t bytes_a_write) {
    FakeNetwork network(served_scenario("quiet"));
    network.bytes_a_write = bytes_a_write;
    std::string frames = framed(mirror_hello());
    for (std::uint64_t sequence = 1; sequence <= 99; ++sequence) frames += request(sequence, stop_unit(1));
    const FakeClient& player = network.connect(frames);
    network.run_to_end();
    return player.stream;
  };
  const std::string at_once = answer(1U << 20U);
  EXPECT_EQ(messages_in(at_once).size(), 2 + 99 + 60 + 1);
  EXPECT_EQ(answer(1), at_once);
}

TEST(Commands, TwoPlayersFightATurnBasedBattleInEitherMode) {
  FakeNetwork network(served_scenario("turns"), {});
  FakeClient& one = network.join({.mode = client::Mode::lockstep});
  FakeClient& two = network.join();
  const auto strike = [&](FakeClient& player, std::int32_t unit) {
    order(player, {.kind = CommandKind::attack, .unit = sim::UnitId{unit}, .target = sim::UnitId{3 - unit}});
    network.tick();
  };
  strike(two, 2);
  strike(one, 1);
  order(one, {.kind = CommandKind::end_turn});
  network.tick();
  order(two, {.kind = CommandKind::end_turn});
  network.tick();
  strike(one, 1);

  EXPECT_THAT(verdicts_of(one), ElementsAre("done", "done", "done"));
  EXPECT_THAT(verdicts_of(two), ElementsAre("not_your_turn", "done"));
  EXPECT_EQ(two.notices.all<client::Ended>().at(0).outcome.winner, sim::Team{1});
  EXPECT_EQ(one.status().verified_ticks, 5);
  proto::MemorySource recording(network.disk.bytes);
  const proto::Verification proof = proto::verify(recording, {});
  EXPECT_FALSE(proof.fault);
  EXPECT_EQ(proof.hash, one.status().hash);
}

TEST(Commands, OneThatBreaksAnInvariantEndsTheMatchWithAReasonAndItsRecording) {
  FakeNetwork network(served_scenario("every-table"));
  FakeClient& player = network.join();
  network.tick(9);
  order(player, {.kind = CommandKind::custom, .unit = sim::UnitId{1}, .arguments = {{}}});
  network.tick();

  EXPECT_EQ(player.notices.ending(), "broken_invariant");
  EXPECT_TRUE(network.match().is_done());
  EXPECT_THAT(network.result.value_or(server::MatchResult{}).message, ::testing::HasSubstr("a wave has no"));
  proto::MemorySource recording(network.disk.bytes);
  const proto::Verification proof = proto::verify(recording, registry_with_wave());
  EXPECT_TRUE(proof.complete);
  EXPECT_EQ(proof.last_tick, sim::Tick{9});
  EXPECT_EQ(proof.hash, player.status().hash);
}

}  // namespace
}  // namespace phalanx::testing
