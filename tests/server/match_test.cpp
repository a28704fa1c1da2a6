#include "server/match_support.hpp"

namespace phalanx::testing {
namespace {

TEST(Clock, ItStartsWhenThereIsAClientForEachTeam) {
  FakeNetwork network(served_scenario("quiet"), {});
  const FakeClient& first = network.join();
  network.pass(1min);
  EXPECT_EQ(first.status().tick.count, 0);
  network.join();
  network.pass(1s);
  EXPECT_EQ(first.status().tick.count, 30);
}

TEST(Clock, LateWakeUpsNeverAddUp) {
  FakeNetwork network(quiet_for(10'000));
  const FakeClient& watcher = network.join();
  const server::Time start = network.now;
  while (network.now < start + 299s) network.jump(47ms);
  network.jump(start + 300s - 1ns - network.now);
  EXPECT_EQ(watcher.status().tick.count, 8999);
  network.pass(1ns);
  EXPECT_EQ(watcher.status().tick.count, 9000);
}

TEST(Clock, ATickIsLateOnceTheNextIsDueToo) {
  FakeNetwork network(quiet_for(600), {.wait_for_clients = 0});
  network.settle();
  network.jump(60ms);
  EXPECT_FALSE(network.counts.late);
  network.jump(140ms);
  EXPECT_TRUE(network.counts.late);
  EXPECT_EQ(network.counts.lateness, 200ms - 66'666'667ns);
  EXPECT_EQ(network.counts.ticks, 6);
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
  network.tick(200);
  // The frame's length, the tick's tag and length, the hash's tag, and the hash.
  const auto is_twelve_bytes = [](const server::Bytes& bytes) {
    return bytes->size() == 1 + 2 + 1 + 8 && messages_in(*bytes).at(0).has_tick();
  };
  EXPECT_EQ(std::ranges::count_if(watcher.sends, is_twelve_bytes), 200);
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
  FakeNetwork network(skirmish(), {.wait_for_clients = 1}, {.max_server_frame_bytes = 64});
  network.bytes_a_write = 1;
  const FakeClient& watcher = network.join();
  network.tick(60);
  EXPECT_EQ(watcher.status().verified_ticks, 60);
  EXPECT_TRUE(messages_in(watcher.stream).at(0).has_part());
  for (const v1::ServerMessage& message : messages_in(watcher.stream)) EXPECT_LE(message.ByteSizeLong(), 64);
}

}  // namespace
}  // namespace phalanx::testing
