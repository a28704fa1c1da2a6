#include <nlohmann/json.hpp>

#include "server/match_support.hpp"

namespace phalanx::testing {
namespace {

std::string times(int count, const std::string& bytes) {
  std::string all;
  for (int i = 0; i < count; ++i) all += bytes;
  return all;
}

std::string desync_report(std::int32_t tick, int cells = 1, const std::string& column = "x") {
  v1::ClientMessage message;
  message.mutable_desync()->set_tick(tick);
  for (int i = 0; i < cells; ++i) {
    v1::WrongCell& cell = *message.mutable_desync()->add_cells();
    cell.set_table("units");
    cell.add_key(2);
    cell.set_column(column);
    cell.set_client(5);
    cell.set_server(6);
  }
  return framed(message);
}

TEST(Limits, AClientThatFloodsIsDroppedAndOneThatKeepsToTheRateIsNot) {
  FakeNetwork network(quiet_for(600), {.wait_for_clients = 1}, {.max_messages_per_second = 10});
  FakeClient& client = network.connect(hello_as(0) + times(10, ping()));
  network.pass(1s);
  EXPECT_FALSE(network.say(client, times(10, ping())).is_closed);
  EXPECT_EQ(network.say(client, ping()).refusal(), v1::REASON_FLOODING);
  EXPECT_THAT(network.counts.refusals, ElementsAre("flooding"));
}

TEST(Limits, SpectatorsCannotCrowdOutAPlayer) {
  FakeNetwork network(quiet_for(600), {}, {.max_spectators = 2});
  network.connect(hello_as(0));
  network.connect(hello_as(0));
  EXPECT_EQ(network.connect(hello_as(0)).refusal(), v1::REASON_TOO_MANY_SPECTATORS);
  EXPECT_FALSE(network.connect(hello_as(1)).is_closed);
  EXPECT_THAT(network.counts.refusals, ElementsAre("too_many_spectators"));
}

TEST(SendQueue, AClientThatReadsNothingCostsOneQueueIsDroppedAndHoldsNobodyUp) {
  FakeNetwork network(skirmish(), {.wait_for_clients = 1}, {.max_send_queue_bytes = 2000, .idle_time = 5s});
  const FakeClient& reader = network.join();
  FakeClient& stuck = network.connect(hello_as(0));
  stuck.reads = false;
  network.pass(3s);
  const std::size_t queued_bytes = network.match().view().clients.at(1).queued_bytes;
  network.pass(1s);
  EXPECT_EQ(network.match().view().clients.at(1).queued_bytes, queued_bytes);
  network.say(stuck, ping());
  network.pass(2s);
  EXPECT_EQ(stuck.refusal(), v1::REASON_TOO_SLOW);
  EXPECT_EQ(reader.status().verified_ticks, 180);
}

TEST(SendQueue, AClientThatReadsAgainIsSkippedAheadWithTheFatesThatItMissed) {
  FakeNetwork network(skirmish(), {.wait_for_clients = 1}, {.max_send_queue_bytes = 3000});
  FakeClient& slow = network.connect(hello_as(1) + request(1, stop_unit(1)));
  slow.reads = false;
  network.tick(100);
  network.say(slow, request(2, stop_unit(1)));
  network.tick(20);
  ASSERT_LT(last_tick_seen(slow), 100);
  slow.reads = true;
  network.tick();
  const v1::Snapshot snapshot = last_heard(slow, Said::kSnapshot).snapshot();
  EXPECT_TRUE(snapshot.skipped_ahead());
  EXPECT_EQ(snapshot.tick(), 120);
  ASSERT_EQ(snapshot.fates_size(), 1);
  EXPECT_EQ(snapshot.fates(0).tick(), 101);
  EXPECT_EQ(last_tick_seen(slow), 121);
  EXPECT_EQ(network.counts.skips_ahead, 1);
}

TEST(SendQueue, AClientThatIsBehindAtTheEndStillEndsOnTheLastHash) {
  content::Scenario scenario = skirmish();
  scenario.setup.last_tick = {150};
  FakeNetwork network(scenario, {.wait_for_clients = 1}, {.max_send_queue_bytes = 4000});
  FakeClient& slow = network.join({.zstd = false});
  slow.reads = false;
  network.run_to_end();
  slow.reads = true;
  network.settle();
  EXPECT_EQ(network.counts.skips_ahead, 1);
  EXPECT_TRUE(slow.notices.all<client::Ended>().at(0).verified);
}

TEST(Snapshots, OnlyATickThatHasRunCanBeAskedFor) {
  FakeNetwork network(quiet_for(60));
  for (const std::int32_t tick : {-1, 1}) {
    EXPECT_EQ(network.connect(hello_as(0) + snapshot_request(tick)).refusal(), v1::REASON_NO_SNAPSHOT);
  }
}

TEST(Snapshots, AConnectionGetsOneAtATimeAndSoManyInAll) {
  FakeNetwork network(quiet_for(60), {}, {.max_snapshot_requests = 2});
  EXPECT_EQ(network.connect(hello_as(0) + times(2, snapshot_request(0))).refusal(),
            v1::REASON_TOO_MANY_SNAPSHOTS);
  FakeClient& greedy = network.connect(hello_as(0));
  for (int asked = 1; asked <= 3; ++asked) {
    EXPECT_EQ(network.say(greedy, snapshot_request(0)).is_closed, asked == 3);
  }
}

TEST(Snapshots, ReconnectingEarnsNoMoreAndSpectatorsDoNotDelayAPlayers) {
  FakeNetwork network(quiet_for(600));
  for (int i = 0; i < 100; ++i) network.hang_up(network.connect(hello_as(0) + snapshot_request(0)));
  EXPECT_EQ(network.snapshot_jobs, 16);
  const FakeClient& waiting = network.connect(hello_as(0) + snapshot_request(0));
  EXPECT_EQ(heard(network.connect(hello_as(1) + snapshot_request(0)), Said::kSnapshot).size(), 2);
  EXPECT_EQ(heard(waiting, Said::kSnapshot).size(), 1);
  network.pass(1s);
  EXPECT_EQ(heard(waiting, Said::kSnapshot).size(), 2);
}

TEST(Snapshots, ASeatHasOneJobRunningEvenIfItsAskerHasGone) {
  FakeNetwork network(quiet_for(600));
  network.is_worker_busy = true;
  for (int i = 0; i < 5; ++i) network.hang_up(network.connect(hello_as(1) + snapshot_request(0)));
  EXPECT_EQ(network.snapshot_jobs, 1);
}

TEST(DesyncReports, OneThatComesAfterTheEndHasTheCellsTheCommandsAroundItAndTheBuild) {
  FakeNetwork network(quiet_for(400));
  FakeClient& player =
      network.connect(hello_as(1, [](v1::Hello& hello) { hello.set_build("game\x1b 1.2"); }));
  for (std::uint64_t sequence = 1; sequence <= 5; ++sequence) {
    network.say(player, request(sequence, stop_unit(1)));
    network.tick(8);
  }
  network.run_to_end();
  network.say(player, desync_report(17));
  const auto report = nlohmann::json::parse(network.desync_reports.at(0));
  EXPECT_EQ(report["tick"], 17);
  EXPECT_EQ(report["team"], 1);
  EXPECT_EQ(report["build"], "game\x1b 1.2");
  EXPECT_EQ(report["cells"], nlohmann::json::parse(R"([{"table": "units", "row": [2], "column": "x",
                                                        "client": 5, "server": 6, "recorded": 20000}])"));
  std::vector<int> ticks;
  for (const auto& command : report["commands"]) ticks.push_back(command["tick"]);
  EXPECT_THAT(ticks, ElementsAre(9, 17, 25));
  EXPECT_THAT(network.desync_reports[0] + network.log, Not(HasSubstr("\x1b")));
}

TEST(DesyncReports, OneIsCutToSizeAndOneOfATickToComeIsIgnored) {
  FakeNetwork network(quiet_for(60));
  network.connect(hello_as(1) + desync_report(1) + desync_report(-1) +
                  desync_report(0, 100, std::string(500, 'c')));
  ASSERT_EQ(network.desync_reports.size(), 1);
  const auto report = nlohmann::json::parse(network.desync_reports[0]);
  EXPECT_EQ(report["cells"].size(), 64);
  EXPECT_EQ(report["cells"][0]["column"], std::string(160, 'c'));
}

TEST(DesyncReports, EachConnectionSeatAndTheSpectatorsHaveAShareThatNothingResets) {
  FakeNetwork network(quiet_for(6000));
  const auto kept_from = [&](std::int32_t team) {
    const std::size_t before = network.desync_reports.size();
    network.hang_up(network.connect(hello_as(team) + times(10, desync_report(0))));
    return network.desync_reports.size() - before;
  };
  EXPECT_EQ(kept_from(0), 4);
  EXPECT_EQ(kept_from(0), 0);
  EXPECT_EQ(kept_from(1), 4);
  network.restart();
  EXPECT_EQ(kept_from(0), 0);
  EXPECT_EQ(kept_from(1), 2);
  EXPECT_EQ(kept_from(2), 4);
  EXPECT_EQ(nlohmann::json::parse(network.desync_reports.back())["number"], 14);

  control(network, server::Control::end);
  network.restart();
  EXPECT_EQ(kept_from(2), 0);
}

TEST(MatchIds, NoneCanNameAPathOrHideInALog) {
  for (const std::string& id : {std::string("a"), std::string("7.b_C-d"), std::string(64, 'x')}) {
    EXPECT_TRUE(server::is_valid_match_id(id)) << id;
  }
  for (const std::string& id :
       std::vector<std::string>{"", ".", "..", "../a", "a/b", "a\\b", "/a", "-a", ".a", "a b", "a\n", "a%2f",
                                "é", std::string("a\0b", 3), std::string(65, 'x')}) {
    EXPECT_FALSE(server::is_valid_match_id(id)) << id;
    EXPECT_FALSE(server::Match::create({.id = id, .scenario = quiet_for(1)}, {}, {})) << id;
  }
}

}  // namespace
}  // namespace phalanx::testing
