#include "server/match_support.hpp"

namespace phalanx::testing {
namespace {

using sim::CommandKind;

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

TEST(Commands, APlayerCannotUseAnothersUnitOrApplyWhateverSenderTheyClaim) {
  content::Scenario scenario = skirmish();
  scenario.player_commands = ~0U;
  const auto theirs =
      static_cast<sim::UnitId>(sim::Battle(scenario.rules, scenario.setup).tables().units.rows());
  FakeNetwork network(scenario);
  FakeClient& player = network.join({.team = sim::Team{1}});
  for (const sim::Team claimed : {sim::Team::none, sim::Team{2}}) {
    order(player, {.kind = CommandKind::move, .sender = claimed, .unit = theirs});
    order(player, {.kind = CommandKind::apply, .sender = claimed, .unit = sim::UnitId{1}});
  }
  network.run_to_end();
  EXPECT_THAT(verdicts_of(player), ::testing::UnorderedElementsAre("not_your_unit", "command_not_allowed",
                                                                   "not_your_unit", "command_not_allowed"));
  EXPECT_EQ(player.status().hash, played_offline(scenario).hash());
}

TEST(Commands, ASpectatorsNeverReachTheBattle) {
  FakeNetwork network(served_scenario("quiet"));
  const FakeClient& spectator = network.connect(
      hello_as(0) + request(1, {.kind = CommandKind::apply, .unit = sim::UnitId{1}}) +
      request(2, {.kind = CommandKind::move, .sender = sim::Team{1}, .unit = sim::UnitId{1}}));
  network.tick();
  EXPECT_THAT(network.counts.refusals, ElementsAre("not_a_player", "not_a_player"));
  EXPECT_EQ(last_heard(spectator, Said::kAcknowledgement).acknowledgement().refusal(),
            v1::REASON_NOT_A_PLAYER);
  EXPECT_EQ(last_tick_seen(spectator), 1);
  EXPECT_EQ(last_heard(spectator, Said::kTick).tick().commands_size(), 0);
}

TEST(Commands, AKindThatTheScenarioDoesNotListIsRefusedAtTheDoor) {
  content::Scenario scenario = served_scenario("quiet");
  scenario.player_commands = sim::bit(CommandKind::stop);
  FakeNetwork network(scenario);
  network.connect(hello_as(1) + request(1, {.kind = CommandKind::move, .unit = sim::UnitId{1}}) +
                  request(2, stop_unit(1)));
  network.run_to_end();
  EXPECT_THAT(network.counts.refusals, ElementsAre("command_not_allowed"));
  EXPECT_THAT(commands_run(network.disk.bytes), ElementsAre(std::pair(2, 1)));
}

TEST(Commands, ASeatHasSixtyFourATickHoweverOftenItReconnects) {
  FakeNetwork network(served_scenario("quiet"));
  for (std::uint64_t sequence = 1; sequence <= 65; ++sequence) {
    network.hang_up(network.connect(hello_as(1) + request(sequence, stop_unit(1))));
  }
  network.tick();
  network.connect(hello_as(1) + request(66, stop_unit(1)));
  EXPECT_THAT(network.counts.refusals, ElementsAre("too_many_commands"));
  EXPECT_EQ(network.counts.commands, 65);
}

TEST(Commands, ASequenceNumberRunsOnceAndOutlastsItsConnection) {
  FakeNetwork network(served_scenario("quiet"));
  FakeClient& first =
      network.connect(framed(mirror_hello()) + request(7, stop_unit(1)) + request(7, stop_unit(1)));
  EXPECT_EQ(last_heard(first, Said::kAcknowledgement).acknowledgement().refusal(), v1::REASON_STALE_SEQUENCE);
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
    std::string frames;
    for (std::uint64_t sequence = 1; sequence <= 99; ++sequence) frames += request(sequence, stop_unit(1));
    const FakeClient& player = network.say(network.connect(framed(mirror_hello())), frames);
    network.run_to_end();
    return player.stream;
  };
  const std::string at_once = answer(1U << 20U);
  // The welcome, the snapshot, three standings, the answers, the ticks and the end.
  EXPECT_EQ(messages_in(at_once).size(), 2 + 3 + 99 + 60 + 1);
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

  EXPECT_EQ(player.notices.all<client::Ended>().at(0).reason, "broken_invariant");
  EXPECT_THAT(player.stream, Not(HasSubstr("a wave has no")));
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
