#include "phalanx/proto/convert_options.hpp"
#include "server/seat_support.hpp"

namespace phalanx::testing {
namespace {

v1::UnitOptions options_for(FakeNetwork& network, FakeClient& fake, std::int32_t unit) {
  return last_heard(network.say(fake, options_request(unit)), Said::kOptions).options();
}

std::ptrdiff_t count_answered(const FakeClient& fake) {
  return std::ranges::count_if(heard(fake, Said::kOptions),
                               [](const Said& said) { return !said.options().try_again(); });
}

TEST(OptionRequests, AnAnswerHasTheViewsIdsAndHonoursPlayerCommands) {
  FakeNetwork network(served_scenario("reach"));
  FakeClient& player = network.connect(hello_as(1));
  network.tick(2);
  const sim::UnitOptions options = proto::from_proto(options_for(network, player, 1));
  EXPECT_EQ(std::pair(options.tick.count, options.verdict), std::pair(2, sim::Verdict::done));
  EXPECT_EQ(options.move.cells.size(), 3U);
  EXPECT_EQ(options.attack.verdict, sim::Verdict::not_for_players);
  EXPECT_THAT(options.abilities.at(0).targets, ElementsAre(sim::UnitId{2}));
  EXPECT_EQ(options_for(network, player, 2).verdict(), v1::VERDICT_NOT_YOUR_UNIT);
  EXPECT_EQ(options_for(network, player, 3).verdict(), v1::VERDICT_NO_SUCH_UNIT);
}

TEST(OptionRequests, TheWelcomeHasTheFactsAndTheServersTurnTimeAlsoAfterARestart) {
  FakeNetwork network(served_scenario("reach"), {.wait_for_clients = 1, .speed = 2, .turn_time = 505ms});
  FakeClient& player = network.connect(hello_as(1));
  const v1::Facts facts = welcome_of(player).facts();
  EXPECT_THAT(facts.player_commands(), ElementsAre(v1::COMMAND_KIND_MOVE, v1::COMMAND_KIND_CAST,
                                                   v1::COMMAND_KIND_END_TURN, v1::COMMAND_KIND_CAST_AT));
  EXPECT_TRUE(facts.abilities(0).cooldown().in_turns());
  ASSERT_EQ(facts.turn_ticks(), 31);
  network.tick(30);
  EXPECT_EQ(options_for(network, player, 1).verdict(), v1::VERDICT_DONE);
  network.tick();
  EXPECT_EQ(options_for(network, player, 1).verdict(), v1::VERDICT_NOT_YOUR_TURN);
  network.restart();
  EXPECT_EQ(welcome_of(network.connect(hello_as(1))).facts().SerializeAsString(), facts.SerializeAsString());
}

TEST(OptionRequests, AnInterfaceIsAlwaysAnsweredAndAFloodFiftyTimesASecondHoweverItReconnects) {
  FakeNetwork network(quiet_for(9000), {.wait_for_clients = 1}, patient_limits);
  FakeClient& player = network.connect(hello_as(1));
  for (int i = 0; i < 100; ++i) {
    network.say(player, options_request(1));
    network.tick();
  }
  EXPECT_EQ(count_answered(player), 100);
  for (int i = 0; i < 100; ++i) network.say(player, options_request(1));
  EXPECT_EQ(count_answered(player), 150);
  EXPECT_EQ(heard(player, Said::kOptions).size(), 200U);
  network.hang_up(player);
  FakeClient& again = network.connect(hello_as(1));
  EXPECT_TRUE(options_for(network, again, 1).try_again());
  EXPECT_EQ(options_for(network, network.connect(hello_as(2)), 2).verdict(), v1::VERDICT_DONE);
  network.tick();
  EXPECT_FALSE(options_for(network, again, 1).try_again());
}

TEST(OptionRequests, OnlyThreeOfTheLargestAnswersComeAtOnceAndAnInterfaceStillGetsEach) {
  FakeNetwork network(served_scenario("costly-options"), {.wait_for_clients = 1}, patient_limits);
  FakeClient& player = network.connect(hello_as(1));
  for (int i = 0; i < 10; ++i) {
    EXPECT_TRUE(options_for(network, player, 1).abilities(0).is_cut());
    network.tick(4);
  }
  for (int i = 0; i < 10; ++i) network.say(player, options_request(1));
  EXPECT_EQ(count_answered(player), 13);
}

TEST(OptionRequests, AtALowerRateAnswersKeepTheirOrderAndNeverComeBeforeTheirTick) {
  FakeNetwork network(quiet_for(100));
  FakeClient& slow = network.connect(hello_as(1, [](v1::Hello& hello) { hello.set_every_ticks(5); }));
  network.tick(7);
  for (int unit = 1; unit <= 70; ++unit) network.say(slow, options_request(unit));
  EXPECT_EQ(count_answered(slow), 0);
  network.tick(3);
  std::int32_t sent = 0;
  std::int32_t unit = 0;
  for (const Said& said : messages_in(slow.stream)) {
    if (said.has_tick()) sent = said.tick().tick();
    if (!said.has_options()) continue;
    EXPECT_EQ(std::pair(said.options().unit(), said.options().tick()), std::pair(++unit, sent));
  }
  EXPECT_EQ(std::pair(unit, sent), std::pair(70, 10));
  EXPECT_EQ(count_answered(slow), 50);
}

TEST(OptionRequests, AClientThatIsLeftBehindIsToldToAskAgain) {
  FakeNetwork network(skirmish(), {.wait_for_clients = 1}, {.max_send_queue_bytes = 1000, .idle_time = 24h});
  FakeClient& slow = network.connect(hello_as(1));
  slow.reads = false;
  network.tick(200);
  const v1::UnitOptions answer = options_for(network, slow, 1);
  EXPECT_TRUE(answer.try_again());
  EXPECT_EQ(answer.tick(), last_tick_seen(slow));
  EXPECT_LT(answer.tick(), 200);
}

TEST(OptionRequests, ASpectatorLearnsNothingAndADeploymentOrTheEndSaysToTryAgain) {
  FakeNetwork foggy(served_scenario("reach"));
  FakeClient& player = foggy.connect(hello_as(1));
  FakeClient& spectator = foggy.connect(hello_as(0));
  foggy.tick(5);
  for (const std::int32_t unit : {3, 99}) {
    const v1::UnitOptions answer = options_for(foggy, spectator, unit);
    EXPECT_EQ(std::pair(answer.verdict(), answer.tick()), std::pair(v1::VERDICT_NOT_YOUR_UNIT, 0));
  }
  control(foggy, server::Control::end);
  EXPECT_TRUE(options_for(foggy, player, 1).try_again());
  content::Scenario placed = served_scenario("deployed");
  placed.deployment = content::Deployment{300, {{sim::Team{1}, {{-10'000}, {-5000}}, {{0}, {5000}}}}};
  FakeNetwork deploying(placed);
  EXPECT_TRUE(options_for(deploying, deploying.connect(hello_as(1)), 1).try_again());
}

}  // namespace
}  // namespace phalanx::testing
