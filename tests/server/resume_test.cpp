#include "server/match_support.hpp"

namespace phalanx::testing {
namespace {

server::Resumed resumed_from(const std::string& bytes, const sim::Registry& registry = registry_with_wave()) {
  proto::MemorySource recording(bytes);
  return server::Match::resume(recording, registry, {}, {});
}

sim::Command march(std::int32_t unit, std::int32_t x) {
  return {.kind = sim::CommandKind::move, .unit = sim::UnitId{unit}, .point = {sim::Fixed::whole(x), {}}};
}

/// What a player had been told when so many bytes were stored.
struct Told {
  std::size_t stored_bytes = 0;
  std::vector<Said> ticks;
  std::vector<Said> acknowledgements;
};

void expect_nothing_taken_back(const Told& told, const FakeNetwork& network) {
  proto::MemorySource recording(network.disk.bytes);
  proto::Playback playback(recording);
  for (const Said& seen : told.ticks) {
    ASSERT_TRUE(playback.seek({seen.tick().tick()}));
    ASSERT_EQ(playback.hash(), seen.tick().hash());
  }
  const auto run = commands_run(network.disk.bytes);
  for (const Said& said : told.acknowledgements) {
    const std::uint64_t sequence = said.acknowledgement().sequence();
    EXPECT_THAT(run, ::testing::Contains(::testing::Key(sequence)).Times(1));
    EXPECT_THAT(run, ::testing::Contains(std::pair(sequence, said.acknowledgement().tick())));
  }
}

TEST(Resume, WhereverTheRecordingIsCutNoTickChangesAndEachAcknowledgedCommandRunsOnce) {
  content::Scenario scenario = skirmish();
  scenario.setup.last_tick = {90};
  FakeNetwork first(scenario);
  FakeClient& player = first.connect(hello_as(1));
  std::vector<Told> history;
  const auto remember = [&] {
    history.push_back(
        {first.disk.bytes.size(), heard(player, Said::kTick), heard(player, Said::kAcknowledgement)});
  };
  remember();
  for (std::int32_t round = 1; round <= 6; ++round) {
    first.say(player, request(round, march(round, -round)));
    remember();
    for (int i = 0; i < 7; ++i) {
      first.tick();
      remember();
    }
  }
  first.say(player, request(7, march(1, 9)) + surrender());
  remember();
  ASSERT_EQ(history.back().acknowledgements.size(), 7);

  for (std::size_t cut = first.disk.bytes.size(); cut >= history.front().stored_bytes; cut -= 41) {
    SCOPED_TRACE(cut);
    FakeNetwork second(quiet_for(1));
    second.disk.bytes = first.disk.bytes.substr(0, cut);
    second.restart();
    control(second, server::Control::end);
    proved_ending(second);
    expect_nothing_taken_back(*std::prev(std::ranges::upper_bound(history, cut, {}, &Told::stored_bytes)),
                              second);
  }
}

TEST(Resume, ClientsComeBackByThemselvesAndEndOnTheHashOfTheOfflineRun) {
  const content::Scenario scenario = served_scenario("every-table");
  FakeNetwork network(scenario, {.wait_for_clients = 2});
  const FakeClient& mirror = network.join();
  const FakeClient& lockstep =
      network.join({.mode = client::Mode::lockstep, .registry = registry_with_wave()});
  for (const int ticks : {3, 100, 1, 150}) {
    network.tick(ticks);
    network.restart();
  }
  network.run_to_end();
  network.pass(10s);
  for (const FakeClient* each : {&mirror, &lockstep}) {
    EXPECT_EQ(each->notices.ending(), "ended");
    EXPECT_EQ(each->status().hash, played_offline(scenario).hash());
  }
  EXPECT_EQ(proved_ending(network), "time_up");
}

TEST(Resume, ItRunsToTheHorizonAndWaitsFiveSecondsForItsPlayersOrUntilTheyAreBack) {
  for (const bool both_return : {false, true}) {
    FakeNetwork network(quiet_for(600), {});
    network.connect(hello_as(1));
    network.connect(hello_as(2));
    network.tick(4);
    network.restart();
    const FakeClient& one = network.connect(hello_as(1));
    EXPECT_EQ(last_heard(one, Said::kSnapshot).snapshot().tick(), 30);
    network.pass(2s);
    EXPECT_EQ(standing_of(one), v1::PHASE_WAITING);
    if (both_return) network.connect(hello_as(2));
    network.pass(4s);
    EXPECT_EQ(last_tick_seen(one), 30 + (both_return ? 4 : 1) * 30);
  }
}

TEST(Resume, TheWelcomeHasTheFatesOfCommandsFromBeforeTheRestart) {
  FakeNetwork network(quiet_for(600));
  FakeClient& before = network.connect(hello_as(1) + request(1, stop_unit(1)) + request(2, stop_unit(2)));
  network.tick(3);
  network.say(before, request(3, stop_unit(1)));
  network.restart();
  const FakeClient& after = network.connect(
      hello_as(1, [](v1::Hello& hello) { hello.set_last_judged_sequence(1); }) + request(3, stop_unit(1)));
  const v1::Welcome welcome = last_heard(after, Said::kWelcome).welcome();
  EXPECT_EQ(welcome.last_sequence(), 3);
  ASSERT_EQ(welcome.fates_size(), 2);
  EXPECT_EQ(welcome.fates(0).verdict(), v1::VERDICT_NOT_YOUR_UNIT);
  EXPECT_EQ(welcome.fates(1).tick(), 4);
  EXPECT_EQ(last_heard(after, Said::kAcknowledgement).acknowledgement().refusal(), v1::REASON_STALE_SEQUENCE);
}

TEST(Resume, APausedMatchIsStillPausedOnItsTickWithItsCommandWaiting) {
  FakeNetwork network(quiet_for(60));
  FakeClient& player = network.connect(hello_as(1));
  network.tick(7);
  control(network, server::Control::pause);
  network.say(player, request(1, stop_unit(1)));
  network.restart();
  network.pass(1min);
  EXPECT_EQ(network.match().view().phase, Phase::paused);
  EXPECT_EQ(network.match().view().tick.count, 7);
  control(network, server::Control::resume);
  network.run_to_end();
  EXPECT_THAT(commands_run(network.disk.bytes), ElementsAre(std::pair(1, 8)));
}

TEST(Resume, ASuspendedMatchSendsItsClientsAwayAndGoesOnFromTheSameTick) {
  FakeNetwork network(quiet_for(600));
  const FakeClient& player = network.connect(hello_as(1));
  network.tick(7);
  network.match().suspend(network.now);
  network.settle();
  EXPECT_EQ(player.refusal(), v1::REASON_SUSPENDED);
  EXPECT_TRUE(last_heard(player, Said::kRefusal).refusal().try_again());
  EXPECT_EQ(network.connect(hello_as(2)).refusal(), v1::REASON_SUSPENDED);
  EXPECT_TRUE(network.match().is_done());
  EXPECT_FALSE(network.result);
  network.restart();
  EXPECT_EQ(network.match().view().tick.count, 7);
}

TEST(Resume, TheSpecOutlivesTheProcess) {
  content::Scenario scenario = quiet_for(600);
  scenario.player_commands = sim::bit(sim::CommandKind::move);
  FakeNetwork network(server::MatchSpec{.id = "m-7",
                                        .scenario = scenario,
                                        .policy = {.wait_for_clients = 3, .speed = 2},
                                        .references = {"", "hero"},
                                        .fingerprint = 99});
  network.restart();
  const FakeClient& player = network.connect(hello_as(1) + request(1, stop_unit(1)));
  EXPECT_EQ(last_heard(player, Said::kAcknowledgement).acknowledgement().refusal(),
            v1::REASON_COMMAND_NOT_ALLOWED);
  network.connect(hello_as(2));
  network.pass(1s);
  network.connect(hello_as(0));
  network.pass(1s);
  EXPECT_EQ(last_tick_seen(player), 60);
  EXPECT_EQ(network.match().view().scenario, "quiet");
  control(network, server::Control::end);
  EXPECT_EQ(result_of(network).id, "m-7");
  EXPECT_EQ(result_of(network).fingerprint, 99);
  EXPECT_EQ(result_of(network).units.at(1).reference, "hero");
}

TEST(Resume, AMatchThatHadEndedGivesItsResultAgainAndWaitsForWhoeverMissedIt) {
  FakeNetwork network(quiet_for(600), {});
  network.connect(hello_as(1));
  FakeClient& two = network.connect(hello_as(2));
  network.tick(5);
  network.say(two, surrender());
  const std::string recording = network.disk.bytes;
  network.restart();
  EXPECT_EQ(result_of(network).reason, EndReason::surrender);
  EXPECT_EQ(result_of(network).winner, sim::Team{1});
  network.pass(9s);
  EXPECT_EQ(last_heard(network.connect(hello_as(1) + goodbye()), Said::kEnd).end().winner(), 1);
  network.pass(1s);
  EXPECT_TRUE(network.match().is_done());
  EXPECT_EQ(network.disk.bytes, recording);
}

TEST(Resume, AMatchThatEndsSoonAfterARestartWaitsForThePlayersThatItCutOff) {
  for (const std::size_t clients_to_start : {1, 2}) {
    FakeNetwork network(quiet_for(600), {.wait_for_clients = clients_to_start});
    network.connect(hello_as(1) + request(1, stop_unit(1)));
    network.restart();
    network.pass(6s);
    control(network, server::Control::end);
    network.pass(3s);
    const Said welcome = last_heard(network.connect(hello_as(1)), Said::kWelcome);
    ASSERT_EQ(welcome.welcome().fates_size(), 1);
    EXPECT_EQ(welcome.welcome().fates(0).verdict(), v1::VERDICT_DONE);
  }
}

TEST(Resume, ACommandThatBrokeTheMatchEndsItAgainAndTakesNothingElseWithIt) {
  FakeNetwork network(served_scenario("every-table"));
  FakeClient& player = network.connect(hello_as(1));
  network.tick(9);
  network.say(player,
              request(1, {.kind = sim::CommandKind::custom, .unit = sim::UnitId{1}, .arguments = {{}}}));
  for (int restarts = 0; restarts < 2; ++restarts) {
    network.restart();
    EXPECT_EQ(result_of(network).reason, EndReason::broken_invariant);
    EXPECT_EQ(result_of(network).last_tick.count, 9);
    EXPECT_EQ(proved_ending(network), "broken_invariant");
  }
}

TEST(Resume, AFileThatWasTornBeforeItsSpecComesToNothing) {
  const FakeNetwork network(quiet_for(60));
  for (const std::size_t cut : {0, 10, 60}) {
    const server::Resumed resumed = resumed_from(network.disk.bytes.substr(0, cut));
    EXPECT_FALSE(resumed.match || resumed.lost || resumed.error);
  }
}

TEST(Resume, DamageOrMissingGameCodeLosesTheMatchWithItsNameAndTheCause) {
  FakeNetwork network(served_scenario("every-table"));
  network.connect(hello_as(1));
  network.tick(20);
  const server::MatchResult lacking =
      resumed_from(network.disk.bytes, {}).lost.value_or(server::MatchResult{});
  EXPECT_EQ(lacking.reason, EndReason::cannot_resume);
  EXPECT_EQ(lacking.id, "every-table");
  EXPECT_THAT(lacking.message, HasSubstr("command wave"));

  std::string damaged = network.disk.bytes;
  damaged[damaged.size() - 300] ^= 1;
  EXPECT_EQ(resumed_from(damaged).lost.value_or(server::MatchResult{}).id, "every-table");
}

TEST(Secrets, NeitherATokenNorAClientsIdReachesTheRecordingTheLogOrAnotherClient) {
  FakeNetwork network(quiet_for(10));
  const FakeClient& spectator = network.connect(hello_as(0));
  const std::string hello = hello_as(1, [](v1::Hello& secret) {
    secret.set_token("a-secret-token");
    secret.set_client_id(0x4141414141414141);
  });
  network.connect(hello);
  network.connect(hello + request(1, stop_unit(1)));
  network.run_to_end();
  for (const std::string& text : {network.disk.bytes, network.log, spectator.stream}) {
    for (const char* secret : {"a-secret-token", "AAAAAAAA", "4702111234474983745", "4141414141414141"}) {
      EXPECT_THAT(text, Not(HasSubstr(secret)));
    }
  }
}

}  // namespace
}  // namespace phalanx::testing
