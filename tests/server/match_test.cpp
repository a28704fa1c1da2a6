#include <gmock/gmock.h>

#include "phalanx/proto/playback.hpp"
#include "support/fake_network.hpp"

namespace phalanx::testing {
namespace {

using namespace std::chrono_literals;

std::string snapshot_request(std::int32_t tick) {
  v1::ClientMessage message;
  message.mutable_snapshot()->set_tick(tick);
  return framed(message);
}

content::Scenario skirmish() { return scenario_at("tests/bench/skirmish.toml"); }

TEST(Clock, ItStartsWhenThereIsAClientForEachTeam) {
  FakeNetwork network(served_scenario("quiet"), {});
  const FakeClient& first = network.join();
  network.pass(1h);
  EXPECT_EQ(first.status().tick.count, 0);
  network.join();
  network.pass(1s);
  EXPECT_EQ(first.status().tick.count, 30);
}

TEST(Clock, LateWakeUpsNeverAddUp) {
  content::Scenario scenario = served_scenario("quiet");
  scenario.setup.last_tick = {10'000};
  FakeNetwork network(scenario);
  const FakeClient& watcher = network.join();
  const server::Time start = network.now;
  while (network.now < start + 299s) network.pass(47ms);
  network.pass(start + 300s - 1ns - network.now);
  EXPECT_EQ(watcher.status().tick.count, 8999);
  network.pass(1ns);
  EXPECT_EQ(watcher.status().tick.count, 9000);
}

TEST(Clock, SpeedMultipliesTheTickRate) {
  FakeNetwork network(served_scenario("quiet"), {.wait_for_clients = 1, .speed = 1.5});
  const FakeClient& watcher = network.join();
  network.pass(1s);
  EXPECT_EQ(watcher.status().tick.count, 45);
}

TEST(Match, EveryEncodingEndsOnTheHashOfTheOfflineRun) {
  const content::Scenario scenario = served_scenario("every-table");
  FakeNetwork network(scenario);
  std::vector<const FakeClient*> clients;
  for (const client::Mode mode : {client::Mode::mirror, client::Mode::lockstep}) {
    for (const bool events : {false, true}) {
      for (const bool zstd : {false, true}) {
        clients.push_back(
            &network.join({.mode = mode, .events = events, .zstd = zstd, .registry = registry_with_wave()}));
      }
    }
  }
  network.run_to_end();
  for (const FakeClient* each : clients) {
    EXPECT_EQ(each->notices.ending(), "ended");
    EXPECT_EQ(each->status().verified_ticks, 400);
    EXPECT_EQ(each->status().hash, played_offline(scenario).hash());
  }
  const auto first_events = [&](std::size_t i) {
    return clients[i]->notices.all<client::Ticked>().at(0).events;
  };
  EXPECT_TRUE(first_events(0).empty());
  EXPECT_FALSE(first_events(2).empty());
  EXPECT_EQ(first_events(2), first_events(6));
}

TEST(Match, ClientsOfOneEncodingShareOneCopyOfATick) {
  FakeNetwork network(skirmish());
  const FakeClient& one = network.join();
  const FakeClient& two = network.join();
  const FakeClient& other = network.join({.mode = client::Mode::lockstep});
  network.tick();
  EXPECT_EQ(one.sends.back().get(), two.sends.back().get());
  EXPECT_NE(one.sends.back().get(), other.sends.back().get());
}

TEST(Match, ALockstepTickWithNoCommandsIsTwelveBytes) {
  FakeNetwork network(skirmish());
  const FakeClient& watcher = network.join({.mode = client::Mode::lockstep});
  const std::size_t joining_bytes = watcher.stream.size();
  network.tick(200);
  // The frame's length, the tick's tag and length, the hash's tag, and the hash.
  EXPECT_EQ(watcher.stream.size() - joining_bytes, 200 * (1 + 2 + 1 + 8));
}

TEST(Match, ALateClientStartsFromASnapshot) {
  for (const client::Mode mode : {client::Mode::mirror, client::Mode::lockstep}) {
    FakeNetwork network(skirmish());
    const FakeClient& early = network.join();
    network.tick(123);
    const FakeClient& late = network.join({.mode = mode});
    network.run_to_end();
    EXPECT_EQ(late.status().joined_at_tick.count, 123);
    EXPECT_EQ(late.status().verified_ticks, early.status().verified_ticks - 123);
    EXPECT_EQ(late.notices.ending(), "ended");
  }
}

TEST(Match, MessagesLargerThanAFrameGoInPartsAndMayArriveByteByByte) {
  FakeNetwork network(skirmish(), {.wait_for_clients = 1, .limits = {.max_server_frame_bytes = 64}});
  network.bytes_a_write = 1;
  const FakeClient& watcher = network.join();
  network.tick(60);
  EXPECT_EQ(watcher.status().verified_ticks, 60);
  EXPECT_TRUE(messages_in(watcher.stream).at(0).has_part());
  for (const v1::ServerMessage& message : messages_in(watcher.stream)) EXPECT_LE(message.ByteSizeLong(), 64);
}

TEST(Match, AClientThatStopsReadingIsDroppedAndHoldsNobodyUp) {
  FakeNetwork network(skirmish(), {.wait_for_clients = 1, .limits = {.max_send_queue_bytes = 4000}});
  const FakeClient& reader = network.join();
  FakeClient& stalled = network.join();
  stalled.reads = false;
  network.pass(10s);
  EXPECT_EQ(reader.status().verified_ticks, 300);
  EXPECT_TRUE(stalled.is_closed);
  EXPECT_EQ(stalled.refusal(), v1::REASON_TOO_SLOW);
}

TEST(Match, OnceOverItWaitsAMinuteForAClientThatStays) {
  FakeNetwork network(served_scenario("quiet"));
  const FakeClient& stayer = network.connect(framed(mirror_hello()));
  network.run_to_end();
  network.pass(59s);
  EXPECT_FALSE(network.match().is_done());
  network.pass(1s);
  EXPECT_TRUE(stayer.is_closed);
  EXPECT_TRUE(network.match().is_done());
}

TEST(Match, StoppingTellsTheClientsAndCompletesTheRecording) {
  FakeNetwork network(skirmish());
  const FakeClient& watcher = network.join();
  network.tick(17);
  network.match().stop(network.now);
  network.settle();
  EXPECT_EQ(watcher.notices.ending(), "server_stopped");
  proto::MemorySource recording(network.disk.bytes);
  const proto::Verification proof = proto::verify(recording, {});
  EXPECT_TRUE(proof.complete);
  EXPECT_EQ(proof.last_tick, sim::Tick{17});
}

TEST(Snapshots, OnlyATickThatHasRunCanBeAskedFor) {
  FakeNetwork network(served_scenario("quiet"));
  for (const std::int32_t tick : {-1, 1}) {
    EXPECT_EQ(network.connect(framed(mirror_hello()) + snapshot_request(tick)).refusal(),
              v1::REASON_NO_SNAPSHOT);
  }
}

TEST(Snapshots, AClientGetsOneAtATimeAndSoManyInAll) {
  FakeNetwork network(served_scenario("quiet"), {.limits = {.max_snapshot_requests = 2}});
  EXPECT_EQ(network.connect(framed(mirror_hello()) + snapshot_request(0) + snapshot_request(0)).refusal(),
            v1::REASON_TOO_MANY_SNAPSHOTS);
  FakeClient& greedy = network.connect(framed(mirror_hello()));
  for (int asked = 1; asked <= 3; ++asked) {
    greedy.to_server = snapshot_request(0);
    network.settle();
    EXPECT_EQ(greedy.is_closed, asked == 3);
  }
}

}  // namespace
}  // namespace phalanx::testing
