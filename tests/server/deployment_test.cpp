#include <cmath>
#include <random>

#include "match/overlap.hpp"
#include "server/match_support.hpp"

namespace phalanx::testing {
namespace {

/// Units 1 to 3 are team 1's and 4 to 6 team 2's, which have ten seconds. Unit 7 is team 3's.
content::Scenario deployed() {
  content::Scenario scenario = served_scenario("deployed");
  const auto zone = [](std::int32_t team, std::int32_t low_x, std::int32_t high_x) {
    return content::DeploymentZone{sim::Team{team}, {{low_x}, {-5000}}, {{high_x}, {5000}}};
  };
  scenario.deployment = content::Deployment{300, {zone(1, -10'000, 90'000), zone(2, 1000, 10'000)}};
  return scenario;
}

/// Each is a unit, x and y.
std::string placement(std::initializer_list<std::array<std::int32_t, 3>> units, bool ready = false) {
  v1::ClientMessage message;
  message.mutable_placement()->set_ready(ready);
  for (const auto& [unit, x, y] : units) {
    v1::PlacedUnit& placed = *message.mutable_placement()->add_units();
    placed.set_unit(unit);
    placed.set_x(x);
    placed.set_y(y);
  }
  return framed(message);
}

v1::Deployment deployment_seen(const FakeClient& fake) {
  return last_heard(fake, Said::kDeployment).deployment();
}

v1::Deployment last_answer(const FakeClient& fake) {
  std::vector<Said> answers = heard(fake, Said::kDeployment);
  std::erase_if(answers, [](const Said& said) { return !said.deployment().is_answer(); });
  return answers.at(answers.size() - 1).deployment();
}

std::vector<sim::Cell> at_tick_zero(const FakeNetwork& network, std::string_view column) {
  proto::MemorySource recording(network.disk.bytes);
  proto::Playback playback(recording);
  if (!playback.seek({0})) return {};
  const auto cells = playback.state().column("units", column);
  return {cells.begin(), cells.end()};
}

TEST(Deployment, WhatThePlayersSawBecomesTickZeroAndTheRecordingProvesIt) {
  FakeNetwork network(deployed(), {.wait_for_clients = 2});
  FakeClient& one = network.connect(hello_as(1));
  FakeClient& two = network.connect(hello_as(2));
  // So far that team 1 turns to face the other way, which would mirror its jitter.
  network.say(one, placement({{2, 90'000, -5000}}, true));
  EXPECT_THAT(deployment_seen(two).ready_teams(), ElementsAre(1, 3));
  EXPECT_THAT(heard(two, Said::kSnapshot), IsEmpty());
  network.say(two, placement({{4, 1234, 5}}, true));
  EXPECT_EQ(standing_of(one), v1::PHASE_RUNNING);
  network.run_to_end();

  std::vector<sim::Cell> seen_x;
  for (const v1::Deployment& seen : {deployment_seen(one), deployment_seen(two)}) {
    for (const v1::PlacedUnit& unit : seen.units()) seen_x.push_back(unit.x());
  }
  seen_x.push_back(0);
  EXPECT_EQ(seen_x.at(1), 90'000);
  EXPECT_EQ(seen_x.at(3), 1234);
  EXPECT_EQ(at_tick_zero(network, "x"), seen_x);
  EXPECT_THAT(at_tick_zero(network, "team"), ElementsAre(1, 1, 1, 2, 2, 2, 3));
  EXPECT_EQ(at_tick_zero(network, "base.hp").at(1), 70'000);
  EXPECT_THAT(at_tick_zero(network, "value.armor"), ElementsAre(5000, 5000, 5000, 0, 0, 0, 0));
  EXPECT_EQ(network.now, server::Time(1s));
  EXPECT_EQ(proved_ending(network), "time_up");
}

TEST(Deployment, OthersAreSentTheSameBytesWhereverAPlayerPutsTheirUnits) {
  const auto seen_by_others = [](const std::string& placements) {
    FakeNetwork network(deployed(), {.wait_for_clients = 2});
    const FakeClient& two = network.connect(hello_as(2));
    network.connect(hello_as(1) + placements);
    const FakeClient& spectator = network.connect(hello_as(0) + placement({{1, 0, 0}}) + snapshot_request(0));
    EXPECT_EQ(spectator.refusal(), v1::REASON_NO_SNAPSHOT);
    EXPECT_EQ(deployment_seen(spectator).units_size(), 0);
    return two.stream + spectator.stream;
  };
  EXPECT_EQ(seen_by_others(placement({{1, 0, 0}}) + placement({{2, 1007, 7}}, true)),
            seen_by_others(placement({}, true)));
}

TEST(Deployment, APlacementIsTakenWholeOrRefusedWithItsCause) {
  FakeNetwork network(deployed(), {.wait_for_clients = 1});
  FakeClient& player = network.connect(hello_as(2));
  const std::int32_t first_x = deployment_seen(player).units(0).x();
  const std::vector<std::pair<std::array<std::int32_t, 3>, std::string>> cases{
      {{1, 2000, 0}, "unit 1 is not yours"},  {{0, 2000, 0}, "unit 0 is not yours"},
      {{8, 2000, 0}, "unit 8 is not yours"},  {{5, 999, 0}, "0.999, 0, outside your zone"},
      {{5, 2000, 5001}, "outside your zone"}, {{5, 10'001, 0}, "outside your zone"}};
  for (const auto& [unit, cause] : cases) {
    network.say(player, placement({{4, 1000, 0}, unit}, true));
    const v1::Deployment answer = deployment_seen(player);
    EXPECT_TRUE(answer.is_answer());
    EXPECT_THAT(answer.refusal(), HasSubstr(cause));
    EXPECT_EQ(answer.units(0).x(), first_x);
    EXPECT_THAT(answer.ready_teams(), ElementsAre(3));
  }
  for (int sent = 0; sent < 2; ++sent) {
    network.say(player, placement({{4, 1000, 5000}}, true));
    EXPECT_EQ(last_answer(player).refusal(), "");
  }
  network.say(player, placement({{4, 2000, 0}}) + request(1, stop_unit(4)));
  EXPECT_THAT(last_answer(player).refusal(), HasSubstr("is ready"));
  EXPECT_EQ(last_heard(player, Said::kAcknowledgement).acknowledgement().refusal(), v1::REASON_NOT_PLAYING);
}

TEST(Deployment, ItsTimeRunsFromTheStartAndWithNoPlacementTheBattleIsTheScenariosOwn) {
  FakeNetwork network(deployed(), {.wait_for_clients = 2}, patient_limits);
  FakeClient& one = network.connect(hello_as(1));
  network.pass(1min);
  network.connect(hello_as(2));
  EXPECT_EQ(deployment_seen(one).time_left_ms(), 10'000);
  network.pass(10s - 1ms);
  EXPECT_EQ(deployment_seen(network.say(one, placement({}))).time_left_ms(), 1);
  EXPECT_EQ(standing_of(one), v1::PHASE_DEPLOYING);
  network.pass(1ms);
  EXPECT_EQ(heard(one, Said::kSnapshot).size(), 1);
  network.run_to_end();
  EXPECT_EQ(result_of(network).hash, played_offline(deployed()).hash());
}

TEST(Deployment, AnAnswerWaitsForTheDiskAndWhatWasAnsweredSurvivesARestart) {
  FakeNetwork network(deployed(), {.wait_for_clients = 1});
  network.connect(hello_as(1) + placement({{1, 4321, 0}}, true));
  network.disk.is_stalled = true;
  FakeClient& lost = network.connect(hello_as(2));
  EXPECT_FALSE(deployment_seen(network.say(lost, placement({{4, 5555, 0}}))).is_answer());
  network.restart();

  EXPECT_EQ(deployment_seen(network.connect(hello_as(1))).units(0).x(), 4321);
  network.connect(hello_as(2) + placement({}, true));
  network.tick(3);
  network.restart();
  network.run_to_end();
  EXPECT_EQ(at_tick_zero(network, "x").at(0), 4321);
  EXPECT_NE(at_tick_zero(network, "x").at(3), 5555);
  EXPECT_EQ(proved_ending(network), "time_up");
}

TEST(Deployment, AMatchThatEndsDuringItStillHasARecordingAndAResult) {
  FakeNetwork network(deployed(), {.wait_for_clients = 1});
  const FakeClient& player = network.connect(hello_as(1) + placement({{1, 4321, 0}}));
  control(network, server::Control::end);
  EXPECT_EQ(last_heard(player, Said::kSnapshot).snapshot().hash(),
            last_heard(player, Said::kEnd).end().hash());
  EXPECT_EQ(result_of(network).units.at(0).at.x.raw, 4321);
  EXPECT_EQ(proved_ending(network), "ended_by_backend");
}

TEST(Deployment, ASeatCannotFillTheDiskWithMovesEvenAcrossARestart) {
  FakeNetwork network(deployed(), {.wait_for_clients = 1}, {.max_placements = 2});
  FakeClient& player = network.connect(hello_as(1));
  for (std::int32_t x = 1; x <= 2 + 3 * 16; ++x) network.say(player, placement({{1, x, 0}}));
  EXPECT_EQ(last_answer(player).refusal(), "");
  network.restart();
  FakeClient& again = network.connect(hello_as(1) + placement({{1, 0, 0}}));
  EXPECT_THAT(last_answer(again).refusal(), HasSubstr("too many times"));
  EXPECT_THAT(deployment_seen(network.say(again, placement({}, true))).ready_teams(), ElementsAre(1, 3));
}

TEST(Deployment, BodiesMayTouchAndChangePlacesButNotOverlap) {
  FakeNetwork network(deployed(), {.wait_for_clients = 2});
  FakeClient& one = network.connect(hello_as(1));
  const auto refusal_of = [&](const std::string& bytes) {
    return last_answer(network.say(one, bytes)).refusal();
  };
  EXPECT_EQ(refusal_of(placement({{1, 2000, 0}, {3, 2000, 0}})), "units 1 and 3 would overlap");
  EXPECT_EQ(refusal_of(placement({{1, 2000, 0}, {2, 3000, 0}})), "");
  EXPECT_EQ(refusal_of(placement({{3, 3999, 0}})), "units 2 and 3 would overlap");
  EXPECT_EQ(refusal_of(placement({{1, 3000, 0}, {2, 2000, 0}})), "");
  // Where the zones meet, a refusal would give the other team's places away.
  EXPECT_EQ(last_answer(network.connect(hello_as(2) + placement({{4, 2000, 0}}))).refusal(), "");
}

TEST(Deployment, TheSearchForOverlapsAgreesWithComparingEveryPair) {
  std::mt19937 dice(7);
  int overlapping = 0;
  for (int round = 0; round < 2000; ++round) {
    std::vector<server::Body> bodies(6);
    for (server::Body& body : bodies) {
      const auto place = [&] { return sim::Fixed{static_cast<std::int32_t>(dice() % 12'000) - 6000}; };
      body = {
          {place(), place()}, {static_cast<std::int32_t>(dice() % (10U << dice() % 10))}, dice() % 2 == 0};
    }
    bool expected = false;
    for (const server::Body& a : bodies) {
      for (const server::Body& b : bodies) {
        const bool counts = &a != &b && a.has_moved && a.radius.raw > 0 && b.radius.raw > 0;
        expected = expected || (counts && std::hypot(a.at.x.raw - b.at.x.raw, a.at.y.raw - b.at.y.raw) <
                                              a.radius.raw + b.radius.raw);
      }
    }
    ASSERT_EQ(server::find_overlap(bodies).has_value(), expected) << round;
    overlapping += expected ? 1 : 0;
  }
  EXPECT_THAT(overlapping, ::testing::AllOf(::testing::Gt(400), ::testing::Lt(1600)));
}

TEST(Deployment, EmptyPlacementsForALargeArmyAreAnsweredAtTheirSendersPace) {
  content::Scenario scenario = served_scenario("crowd");
  scenario.deployment = content::Deployment{3000, {{sim::Team{1}, {{-200'000}, {-9000}}, {{0}, {90'000}}}}};
  FakeNetwork network(scenario);
  FakeClient& one = network.connect(hello_as(1));
  const std::size_t unasked = one.sends.size();
  std::string flood;
  for (int i = 0; i < 100; ++i) flood += placement({});
  network.say(one, flood);
  // Each is charged 4 ms, against a credit of 100 ms.
  EXPECT_EQ(one.sends.size() - unasked, 26);
  network.pass(296ms);
  EXPECT_EQ(one.sends.size() - unasked, 100);
  network.say(one, placement({}) + placement({}) + std::string(1'100'000, '\1'));
  EXPECT_EQ(one.refusal(), v1::REASON_FLOODING);
}

TEST(Deployment, AnEmptyArmyHasASeatAndStaysInTheBattleThatOthersPlaceFor) {
  content::Scenario scenario = deployed();
  scenario.setup.spawns[1].count = 0;
  scenario.setup_document.find("spawn")->children[1].set("count", sim::Node::make_integer(0));
  scenario.setup.spawns.pop_back();
  scenario.setup_document.find("spawn")->children.pop_back();
  FakeNetwork network(scenario, {});
  const FakeClient& two = network.connect(hello_as(2) + placement({}, true));
  network.connect(hello_as(1) + placement({{1, 5000, 0}}, true));
  EXPECT_EQ(last_heard(two, Said::kEnd).end().winner(), 1);
  EXPECT_EQ(result_of(network).outcome.ending, sim::Ending::victory);
  proved_ending(network);
}

}  // namespace
}  // namespace phalanx::testing
