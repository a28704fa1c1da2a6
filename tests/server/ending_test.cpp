#include "server/match_support.hpp"

namespace phalanx::testing {
namespace {

TEST(Ending, ASurrenderGivesTheMatchToTheTeamThatIsLeft) {
  FakeNetwork network(quiet_for(600), {});
  FakeClient& one = network.connect(hello_as(1));
  const FakeClient& two = network.connect(hello_as(2));
  network.connect(hello_as(0) + surrender());
  network.tick(5);
  network.say(one, surrender());
  const v1::End end = last_heard(two, Said::kEnd).end();
  EXPECT_EQ(end.reason(), v1::END_REASON_SURRENDER);
  EXPECT_EQ(end.winner(), 2);
  EXPECT_EQ(end.tick(), 5);
  EXPECT_EQ(result_of(network).outcome.ending, sim::Ending::running);
  EXPECT_EQ(proved_ending(network), "surrender");
}

TEST(Ending, OfThreeTeamsTheFirstToSurrenderCanOnlyWatchAlsoAfterARestart) {
  FakeNetwork network(served_scenario("deployed"), {.wait_for_clients = 1, .speed = 0.1});
  network.connect(hello_as(1) + surrender());
  network.restart();
  const FakeClient& watching = network.connect(hello_as(1) + request(1, stop_unit(1)));
  EXPECT_EQ(last_heard(watching, Said::kAcknowledgement).acknowledgement().refusal(), v1::REASON_NOT_PLAYING);
  EXPECT_FALSE(network.result);
  network.connect(hello_as(3) + surrender());
  EXPECT_EQ(result_of(network).winner, sim::Team{2});
}

TEST(Ending, ACommandThatWasAcknowledgedRunsBeforeAnEndFromOutside) {
  FakeNetwork network(quiet_for(600));
  FakeClient& player = network.connect(hello_as(1));
  network.tick(5);
  network.say(player, request(1, stop_unit(1)));
  control(network, server::Control::end);
  EXPECT_EQ(last_heard(player, Said::kTick).tick().commands(0).verdict(), v1::VERDICT_DONE);
  EXPECT_EQ(last_heard(player, Said::kEnd).end().tick(), 6);
  EXPECT_EQ(proved_ending(network), "ended_by_backend");

  const std::string recording = network.disk.bytes;
  network.say(player, request(2, stop_unit(1)) + surrender());
  control(network, server::Control::end);
  control(network, server::Control::pause);
  EXPECT_EQ(network.disk.bytes, recording);
  EXPECT_EQ(heard(player, Said::kEnd).size(), 1);
}

TEST(Ending, ASeatThatStaysEmptyForfeitsAndPausedTimeDoesNotCount) {
  FakeNetwork network(quiet_for(60'000), {.abandon_after = 20s}, patient_limits);
  network.connect(hello_as(1));
  FakeClient& first = network.connect(hello_as(2));
  network.hang_up(first);
  network.pass(19s);
  network.hang_up(network.connect(hello_as(2)));
  network.pass(10s);
  control(network, server::Control::pause);
  network.pass(1h);
  control(network, server::Control::resume);
  network.pass(10s - 1ms);
  EXPECT_FALSE(network.result);
  network.pass(1ms);
  EXPECT_EQ(result_of(network).winner, sim::Team{1});
  EXPECT_EQ(proved_ending(network), "abandoned");
}

TEST(Ending, IfNobodyComesBackAfterARestartNobodyWins) {
  FakeNetwork network(quiet_for(60'000), {.abandon_after = 20s});
  network.connect(hello_as(1));
  network.connect(hello_as(2));
  network.restart();
  network.pass(5s + 20s);
  EXPECT_EQ(result_of(network).reason, EndReason::abandoned);
  EXPECT_EQ(result_of(network).winner, sim::Team::none);
}

TEST(Ending, AMatchWhosePlayersDoNotComeIsGivenUpAndNobodyForfeitsBeforeItStarts) {
  FakeNetwork network(quiet_for(600), {.start_within = 10s, .abandon_after = 1s});
  network.hang_up(network.connect(hello_as(1)));
  const FakeClient& spectator = network.connect(hello_as(0));
  network.connect(hello_as(0));
  network.pass(10s - 1ms);
  EXPECT_EQ(standing_of(spectator), v1::PHASE_WAITING);
  network.pass(1ms);
  EXPECT_EQ(last_heard(spectator, Said::kEnd).end().reason(), v1::END_REASON_NEVER_STARTED);
  EXPECT_EQ(proved_ending(network), "never_started");
  EXPECT_EQ(result_of(network).message, "empty seats: 1, 2");
}

TEST(Pause, ItStopsTheTicksAndTheyGoOnAtTheirPace) {
  FakeNetwork network(quiet_for(600));
  const FakeClient& player = network.connect(hello_as(1));
  network.pass(1s);
  control(network, server::Control::pause);
  control(network, server::Control::pause);
  network.pass(10s);
  EXPECT_EQ(standing_of(player), v1::PHASE_PAUSED);
  EXPECT_EQ(last_tick_seen(player), 30);
  control(network, server::Control::resume);
  network.pass(1s);
  EXPECT_EQ(standing_of(player), v1::PHASE_RUNNING);
  EXPECT_EQ(last_tick_seen(player), 60);
}

TEST(Result, ItHasEachUnitsReferenceStateAndDamageAndTheDeadKeepTheirs) {
  FakeNetwork network(
      server::MatchSpec{.id = "duel", .scenario = served_scenario("turns"), .references = {"sir-a"}});
  FakeClient& one = network.connect(hello_as(1));
  FakeClient& two = network.connect(hello_as(2));
  std::uint64_t sequence = 0;
  for (const std::int32_t unit : {1, 2, 1}) {
    const sim::Command blow{
        .kind = sim::CommandKind::attack, .unit = sim::UnitId{unit}, .target = sim::UnitId{3 - unit}};
    sequence += 2;
    network.say(unit == 1 ? one : two,
                request(sequence, blow) + request(sequence + 1, {.kind = sim::CommandKind::end_turn}));
    network.tick();
  }
  const server::MatchResult result = result_of(network);
  EXPECT_EQ(result.winner, sim::Team{1});
  ASSERT_EQ(result.units.size(), 2);
  const auto facts = [](const server::UnitResult& unit) {
    return std::tuple(unit.reference, unit.type, number(unit.team), unit.alive, unit.hp.raw, unit.dealt.raw);
  };
  EXPECT_EQ(facts(result.units[0]), std::tuple("sir-a", "knight", 1, true, 10'000, 20'000));
  EXPECT_EQ(facts(result.units[1]), std::tuple("", "knight", 2, false, 0, 10'000));
  EXPECT_EQ(proved_ending(network), "victory");
}

TEST(Result, DamageDealtIsCountedPastTheRangeOfACell) {
  FakeNetwork network(scenario_at("tests/tools/titans.toml"), {.wait_for_clients = 0});
  network.run_to_end();
  const server::MatchResult result = result_of(network);
  // The titan lands six hits of 900,000.001.
  EXPECT_EQ(result.units.at(0).total_dealt(), 5'400'000'006);
  EXPECT_EQ(result.units.at(0).dealt, sim::Fixed::highest());
}

}  // namespace
}  // namespace phalanx::testing
