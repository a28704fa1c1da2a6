#include "server/match_support.hpp"

namespace phalanx::testing {
namespace {

std::vector<std::pair<std::int32_t, std::int32_t>> spans_heard(const FakeClient& fake) {
  std::vector<std::pair<std::int32_t, std::int32_t>> spans;
  for (const Said& said : heard(fake, Said::kTick))
    spans.emplace_back(said.tick().base_tick(), said.tick().tick());
  return spans;
}

std::size_t events_heard(const FakeClient& fake) {
  std::size_t events = 0;
  for (const Said& said : heard(fake, Said::kTick)) events += said.tick().events_size();
  return events;
}

TEST(LowerRate, AClientGetsEveryTickUntilItJoinsItsGroupAndThenTheLastTickToo) {
  FakeNetwork network(quiet_for(11), {.wait_for_clients = 1});
  const FakeClient& slow = network.join({.every_ticks = 3});
  network.run_to_end();
  using Span = std::pair<std::int32_t, std::int32_t>;
  EXPECT_THAT(spans_heard(slow),
              ElementsAre(Span{0, 1}, Span{1, 2}, Span{2, 3}, Span{3, 6}, Span{6, 9}, Span{9, 11}));
  EXPECT_EQ(slow.notices.ending(), "ended");
  EXPECT_EQ(slow.status().verified_ticks, 6);
}

TEST(LowerRate, ItMissesNoEventAndCostsFewerBytes) {
  FakeNetwork network(skirmish());
  const FakeClient& full = network.join({.zstd = false});
  const FakeClient& slow = network.join({.zstd = false, .every_ticks = 5});
  network.run_to_end();
  EXPECT_EQ(slow.status().hash, full.status().hash);
  EXPECT_GT(events_heard(full), 1000U);
  EXPECT_EQ(events_heard(slow), events_heard(full));
  EXPECT_LT(slow.status().received_bytes, full.status().received_bytes * 3 / 4);
}

TEST(LowerRate, AClientThatWantsEventsMissesNoneInAGroupThatBeganWithoutThem) {
  FakeNetwork network(skirmish(), {.wait_for_clients = 1});
  const FakeClient& first = network.join({.events = false, .zstd = false, .every_ticks = 5});
  network.pass(400ms);
  const FakeClient& full = network.join({.zstd = false});
  const FakeClient& late = network.join({.zstd = false, .every_ticks = 5});
  network.run_to_end();
  EXPECT_EQ(events_heard(first), 0U);
  EXPECT_GT(events_heard(full), 1000U);
  EXPECT_EQ(events_heard(late), events_heard(full));
}

TEST(LowerRate, APauseShowsTheTickOnWhichTheMatchStands) {
  FakeNetwork network(quiet_for(600), {.wait_for_clients = 1});
  const FakeClient& slow = network.join({.every_ticks = 10});
  network.pass(500ms);
  EXPECT_EQ(slow.status().tick.count, 10);
  control(network, server::Control::pause);
  EXPECT_EQ(slow.status().tick.count, 15);
}

TEST(LowerRate, ACellThatGoesWrongBetweenMessagesIsCaughtAtTheNext) {
  FakeNetwork network(quiet_for(60), {.wait_for_clients = 1});
  const auto spoil = [](sim::State& state) { ++state.tables[3].edit(3)[0]; };
  const FakeClient& slow = network.join({.every_ticks = 4, .faults = {{{10}, spoil}}});
  network.run_to_end();
  EXPECT_EQ(slow.status().desyncs, 1);
  EXPECT_EQ(slow.status().hash, result_of(network).hash);
}

}  // namespace
}  // namespace phalanx::testing
