#include <nlohmann/json.hpp>

#include "phalanx/proto/delta.hpp"
#include "phalanx/sim/view.hpp"
#include "server/match_support.hpp"

namespace phalanx::testing {
namespace {

constexpr server::MatchPolicy two_seconds_behind{.wait_for_clients = 0, .spectator_delay = 2s};

std::string hello_to_view(std::int32_t team, const std::string& token = "") {
  return hello_as(0, [&](v1::Hello& hello) {
    hello.mutable_spectator()->set_view(team);
    hello.set_token(token);
  });
}

/// The hash of a recorded tick, in a team's view or with 0 in the whole battle.
std::uint64_t recorded_hash(const std::string& bytes, std::int32_t tick, std::int32_t team) {
  proto::MemorySource recording(bytes);
  proto::Playback playback(recording);
  if (!playback.seek({tick})) throw std::runtime_error("the recording lacks the tick");
  return team == 0 ? playback.hash()
                   : sim::TeamView(playback.header()->catalog, playback.state(), sim::Team{team}).hash();
}

void expect_verified_end(const FakeClient& fake, std::uint64_t hash, int desyncs = 0) {
  EXPECT_EQ(fake.notices.ending(), "ended");
  EXPECT_EQ(fake.status().desyncs, desyncs);
  EXPECT_EQ(fake.status().hash, hash);
}

TEST(Fog, EachTeamVerifiesItsViewAtAnyRateAndThroughARestart) {
  FakeNetwork network(served_scenario("foggy"), {.wait_for_clients = 1});
  const FakeClient& first = network.join({.team = sim::Team{1}});
  network.tick(40);
  FakeClient& second = network.join({.team = sim::Team{2}, .every_ticks = 7});
  network.tick(40);
  network.hang_up(second);
  network.tick(20);
  second.can_connect = true;
  network.tick(100);
  network.restart();
  network.run_to_end();
  expect_verified_end(first, recorded_hash(network.disk.bytes, 400, 1));
  expect_verified_end(second, recorded_hash(network.disk.bytes, 400, 2));
  EXPECT_EQ(proved_ending(network), "time_up");
}

TEST(Fog, ADesyncIsNamedAndMendedFromTheView) {
  FakeNetwork network(served_scenario("foggy"));
  network.is_worker_busy = true;
  const FakeClient& player = network.join({.team = sim::Team{1}, .faults = {client::one_wrong_cell({50})}});
  network.tick(70);
  network.is_worker_busy = false;
  network.run_to_end();
  expect_verified_end(player, recorded_hash(network.disk.bytes, 400, 1), 1);
  const auto report = nlohmann::json::parse(network.desync_reports.at(0));
  EXPECT_EQ(report.at("view"), 1);
  EXPECT_EQ(report.at("hash"), sim::hash_text(recorded_hash(network.disk.bytes, 50, 1)));
  ASSERT_EQ(report.at("cells").size(), 1);
  EXPECT_EQ(report["cells"][0]["recorded"], report["cells"][0]["server"]);
}

TEST(Fog, ASlowReaderIsSkippedAheadInItsView) {
  FakeNetwork network(served_scenario("foggy"), {.wait_for_clients = 1}, {.max_send_queue_bytes = 100});
  FakeClient& player = network.join({.team = sim::Team{1}});
  player.reads = false;
  network.tick(250);
  player.reads = true;
  network.run_to_end();
  EXPECT_EQ(network.counts.skips_ahead, 1);
  expect_verified_end(player, recorded_hash(network.disk.bytes, 400, 1));
}

TEST(Fog, CommandsAreRecordedWithTrueIdsAndListedWithTheViews) {
  FakeNetwork network(served_scenario("foggy"), {.wait_for_clients = 2}, patient_limits);
  FakeClient& player = network.connect(hello_as(1));
  FakeClient& enemy = network.connect(hello_as(2));
  network.say(player, request(1, stop_unit(2)) + request(2, stop_unit(4)));
  network.say(enemy, request(9, stop_unit(2)));
  network.tick();
  const Said said = last_heard(player, Said::kTick);
  std::vector<std::pair<std::int32_t, v1::Verdict>> listed;
  for (const auto& each : said.tick().commands()) listed.emplace_back(each.command().unit(), each.verdict());
  EXPECT_THAT(listed, ElementsAre(std::pair(2, v1::VERDICT_DONE),
                                  std::pair(number(sim::unknown_unit), v1::VERDICT_NO_SUCH_UNIT)));

  control(network, server::Control::end);
  proto::MemorySource recording(network.disk.bytes);
  proto::Playback playback(recording);
  ASSERT_TRUE(playback.seek({1}));
  std::vector<sim::UnitId> named;
  for (const proto::RecordedCommand& each : playback.commands()) named.push_back(each.command.unit);
  EXPECT_THAT(named, ElementsAre(sim::UnitId{1}, sim::UnitId{4}, sim::unknown_unit, sim::UnitId{2}));
}

TEST(Fog, ADeploymentHasTheIdsOfTheViewOfTickZero) {
  content::Scenario scenario = served_scenario("foggy");
  scenario.deployment = {300, {{sim::Team{1}, {{-9000}, {-9000}}, {{0}, {9000}}}}};
  FakeNetwork network(scenario, {.wait_for_clients = 1}, patient_limits);
  const auto placement = [](std::int32_t unit, bool ready) {
    v1::ClientMessage message;
    message.mutable_placement()->set_ready(ready);
    v1::PlacedUnit& placed = *message.mutable_placement()->add_units();
    placed.set_unit(unit);
    placed.set_x(-7000);
    return framed(message);
  };
  FakeClient& player = network.connect(hello_as(1));
  network.say(player, placement(4, false));
  EXPECT_EQ(last_heard(player, Said::kDeployment).deployment().refusal(), "unit 4 is not yours");
  network.say(player, placement(2, false));
  network.restart();
  const FakeClient& again = network.connect(hello_as(1) + placement(2, true));
  const v1::PlacedUnit placed = heard(again, Said::kDeployment).front().deployment().units(1);
  EXPECT_EQ(std::pair(placed.unit(), placed.x()), std::pair(2, -7000));
  network.tick();
  const sim::State view =
      *proto::read_snapshot(last_heard(again, Said::kSnapshot).snapshot().state(),
                            *proto::from_proto(last_heard(again, Said::kWelcome).welcome().schema()));
  EXPECT_THAT(view.column("units", "id"), ElementsAre(1, 2));
  EXPECT_THAT(view.column("units", "x"), ElementsAre(0, -7000));
}

TEST(Fog, ALockstepPlayerIsToldWhyNotAndTakesNoSeat) {
  FakeNetwork network(served_scenario("foggy"));
  const FakeClient& refused = network.connect(hello_as(1, [](v1::Hello& hello) {
    hello.set_mode(v1::MODE_LOCKSTEP);
    hello.set_revision(sim::revision);
  }));
  EXPECT_EQ(refused.refusal(), v1::REASON_FOG_NEEDS_MIRROR);
  EXPECT_EQ(last_heard(network.connect(hello_as(1)), Said::kWelcome).welcome().view(), 1);
}

TEST(Fog, ATeamsViewNeedsATokenOrTheOperatorsLeave) {
  FakeNetwork network(served_scenario("foggy"));
  EXPECT_EQ(network.connect(hello_to_view(2)).refusal(), v1::REASON_VIEW_NOT_ALLOWED);
  EXPECT_EQ(network.connect(hello_to_view(3, "t")).refusal(), v1::REASON_TOKEN_INVALID);
  const v1::Welcome vouched = last_heard(network.connect(hello_to_view(2, "t")), Said::kWelcome).welcome();
  EXPECT_EQ(std::tuple(vouched.view(), vouched.team(), vouched.delay_ticks()), std::tuple(2, 0, 0));
  EXPECT_EQ(last_heard(network.connect(hello_as(0)), Said::kWelcome).welcome().delay_ticks(), 120 * 30);

  FakeNetwork open(served_scenario("foggy"), {}, {.open_views = true});
  EXPECT_EQ(last_heard(open.connect(hello_to_view(2)), Said::kWelcome).welcome().view(), 2);
  EXPECT_EQ(open.connect(hello_to_view(3)).refusal(), v1::REASON_BAD_SEAT);

  FakeNetwork clear(quiet_for(60));
  const v1::Welcome plain = last_heard(clear.connect(hello_to_view(2)), Said::kWelcome).welcome();
  EXPECT_EQ(std::pair(plain.view(), plain.delay_ticks()), std::pair(0, 0));
}

TEST(Fog, AViewIsEncodedOnceForAllWhoWatchIt) {
  FakeNetwork network(served_scenario("foggy"), {.wait_for_clients = 2});
  const FakeClient& player = network.connect(hello_as(1));
  const FakeClient& coach = network.connect(hello_to_view(1, "t"));
  network.tick(3);
  EXPECT_EQ(last_tick_seen(coach), 3);
  EXPECT_EQ(player.sends.back(), coach.sends.back());
}

TEST(Fog, ARefusalAfterTheEndHasTheHashOfTheView) {
  FakeNetwork network(served_scenario("foggy"), {.wait_for_clients = 0});
  network.run_to_end();
  network.pass(2min);
  for (const auto& [hello, team] :
       {std::pair(hello_as(1), 1), std::pair(hello_as(1, [](v1::Hello& h) { h.set_seat_number(2); }), 2),
        std::pair(hello_to_view(2, "t"), 2), std::pair(hello_as(0), 0)}) {
    const v1::Refusal refusal = last_heard(network.connect(hello), Said::kRefusal).refusal();
    EXPECT_EQ(refusal.reason(), v1::REASON_MATCH_OVER);
    EXPECT_EQ(refusal.end().hash(), recorded_hash(network.disk.bytes, 400, team));
  }
}

TEST(Fog, AStreamedRecordingHasViewsAndNoDelay) {
  FakeNetwork first(served_scenario("foggy"), {.wait_for_clients = 0});
  first.run_to_end();
  FakeNetwork network(server::MatchSpec{
      .id = "again",
      .scenario = served_scenario("foggy"),
      .policy = {.wait_for_clients = 2},
      .foregone = {{.tick = {400}, .streamed = std::make_shared<proto::MemorySource>(first.disk.bytes)}}});
  const FakeClient& player = network.join({.team = sim::Team{1}});
  const FakeClient& spectator = network.join({.spectate = true});
  network.tick(5);
  EXPECT_EQ(spectator.status().verified_ticks, player.status().verified_ticks);
  network.run_to_end();
  expect_verified_end(player, recorded_hash(first.disk.bytes, 400, 1));
  expect_verified_end(spectator, result_of(first).hash);
}

TEST(FogDelay, EverythingComesLateAndTheRestAtTheEnd) {
  FakeNetwork network(served_scenario("foggy"), two_seconds_behind, patient_limits);
  const FakeClient& early = network.connect(hello_as(0));
  network.tick(59);
  EXPECT_THAT(heard(early, Said::kSnapshot), IsEmpty());
  network.tick();
  EXPECT_EQ(heard(early, Said::kSnapshot).size(), 1);
  for (std::int32_t tick = 61; tick < 400; ++tick) {
    network.tick();
    ASSERT_EQ(last_tick_seen(early), tick - 60);
  }
  EXPECT_LE(network.snapshot_jobs, 14);
  EXPECT_EQ(standing_of(early), v1::PHASE_RUNNING);
  network.run_to_end();
  EXPECT_EQ(heard(early, Said::kTick).size(), 400);
  const std::vector<Said::BodyCase> kinds = kinds_heard(early);
  EXPECT_THAT(std::span(kinds).last(3), ElementsAre(Said::kTick, Said::kStanding, Said::kEnd));
}

TEST(FogDelay, NoSnapshotIsNewerThanTheDelayAllows) {
  FakeNetwork network(served_scenario("foggy"), two_seconds_behind, patient_limits);
  EXPECT_EQ(network.connect(hello_as(0) + snapshot_request(0)).refusal(), v1::REASON_NO_SNAPSHOT);
  network.tick(100);
  EXPECT_EQ(network.snapshot_jobs, 0);
  FakeClient& late = network.connect(hello_as(0) + snapshot_request(39));
  std::vector<std::int32_t> ticks;
  for (const Said& said : heard(late, Said::kSnapshot)) ticks.push_back(said.snapshot().tick());
  EXPECT_THAT(ticks, ElementsAre(40, 39));
  EXPECT_EQ(network.say(late, snapshot_request(41)).refusal(), v1::REASON_NO_SNAPSHOT);

  network.restart();
  const std::int32_t resumed = network.match().view().tick.count;
  EXPECT_EQ(last_heard(network.connect(hello_as(0)), Said::kSnapshot).snapshot().tick(), resumed - 60);
}

TEST(FogDelay, SpectatorsOfEveryKindVerifyItThroughARestartAndAfterTheEnd) {
  FakeNetwork network(served_scenario("foggy"), two_seconds_behind);
  const FakeClient& mirror = network.join({.spectate = true, .faults = {client::one_wrong_cell({20})}});
  const FakeClient& lockstep = network.join({.spectate = true, .mode = client::Mode::lockstep});
  network.tick(130);
  const FakeClient& slow = network.join({.spectate = true, .every_ticks = 7});
  network.tick(50);
  network.restart();
  network.connect(hello_as(1));
  network.run_to_end();
  expect_verified_end(mirror, result_of(network).hash, 1);
  expect_verified_end(lockstep, result_of(network).hash);
  expect_verified_end(slow, result_of(network).hash);
  expect_verified_end(network.join({.spectate = true}), result_of(network).hash);
}

TEST(FogDelay, AMatchThatIsShorterThanItIsShownWholeAtTheReadersPace) {
  FakeNetwork network(served_scenario("foggy"), {.wait_for_clients = 1}, {.max_send_queue_bytes = 1024});
  const FakeClient& spectator = network.join({.spectate = true});
  network.tick(399);
  EXPECT_FALSE(spectator.status().joined);
  network.run_to_end();
  expect_verified_end(spectator, result_of(network).hash);
  EXPECT_EQ(network.counts.skips_ahead, 0);
}

TEST(FogDelay, ARecordingThatCannotBeReadTurnsOnlyItsSpectatorsAway) {
  FakeNetwork network(served_scenario("foggy"), two_seconds_behind, patient_limits);
  const FakeClient& player = network.connect(hello_as(1));
  network.tick(100);
  network.disk.bytes.front() ^= 1;
  const v1::Refusal refusal = last_heard(network.connect(hello_as(0)), Said::kRefusal).refusal();
  EXPECT_EQ(refusal.reason(), v1::REASON_NO_SNAPSHOT);
  EXPECT_TRUE(refusal.try_again());
  network.disk.bytes.front() ^= 1;
  EXPECT_EQ(last_heard(network.connect(hello_as(0)), Said::kSnapshot).snapshot().tick(), 40);
  EXPECT_FALSE(player.is_closed);
}

}  // namespace
}  // namespace phalanx::testing
