#include "server/match_support.hpp"

namespace phalanx::testing {
namespace {

/// A match of the scenario "turncoats" with a player for each team.
struct Turncoats {
  explicit Turncoats(const server::Limits& limits = patient_limits)
      : network(scenario, {.wait_for_clients = 3}, limits) {}

  /// Runs a command for a tick, and gives its verdict.
  v1::Verdict order(FakeClient& player, const sim::Command& command) {
    network.say(player, request(++sequence, command));
    network.tick();
    return last_heard(player, Said::kTick).tick().commands().at(0).verdict();
  }

  v1::Verdict cast(const std::string& ability, std::int32_t target) {
    return order(one, {.kind = sim::CommandKind::cast,
                       .unit = sim::UnitId{1},
                       .target = sim::UnitId{target},
                       .subject = scenario.rules->catalog.abilities.find(ability)});
  }

  content::Scenario scenario = served_scenario("turncoats");
  FakeNetwork network;
  FakeClient& one = network.connect(hello_as(1));
  FakeClient& two = network.connect(hello_as(2));
  FakeClient& three = network.connect(hello_as(3));
  std::uint64_t sequence = 0;
};

TEST(Turncoats, AConvertedUnitObeysItsNewOwnerAndNotItsOld) {
  Turncoats match;
  ASSERT_EQ(match.cast("charm", 2), v1::VERDICT_DONE);
  EXPECT_EQ(match.order(match.one, stop_unit(2)), v1::VERDICT_DONE);
  EXPECT_EQ(match.order(match.two, stop_unit(2)), v1::VERDICT_NOT_YOUR_UNIT);
}

TEST(Turncoats, AConvertedUnitAddsToItsNewOwnersBudget) {
  Turncoats match({.command_burst = 84});
  ASSERT_EQ(match.cast("charm", 2), v1::VERDICT_DONE);
  // Each of its two units adds 8 to the burst.
  const auto group = [](std::size_t size) {
    return sim::Command{.kind = sim::CommandKind::stop, .units = std::vector(size, sim::UnitId{2})};
  };
  match.network.say(match.one, request(2, group(101)));
  EXPECT_EQ(match.network.counts.commands, 1);
  match.network.say(match.one, request(3, group(100)));
  EXPECT_EQ(match.network.counts.commands, 2);
}

TEST(LongMatch, TheForgottenStillCountInTheResultAndTheBudget) {
  FakeNetwork network(scenario_at("tests/tools/wasps.toml"), {.wait_for_clients = 1}, {.command_burst = 84});
  FakeClient& player = network.connect(hello_as(1));
  std::uint64_t sequence = 0;
  for (int tick = 1; tick <= 50; ++tick) {
    network.say(player, request(++sequence, stop_unit(1)));
    network.tick();
  }
  // The hive and each of its 50 wasps add 8 to the burst.
  for (const std::size_t size : {493, 492}) {
    network.say(player, request(++sequence, {.kind = sim::CommandKind::stop,
                                             .units = std::vector(size, sim::UnitId{1})}));
    EXPECT_EQ(network.counts.commands, size == 492 ? 51 : 50);
  }
  control(network, server::Control::end);

  // One more tick ran the last command. The last purge came before tick 48, when wasp 49 lived and 48 was the
  // last to have hurt the post.
  const server::MatchResult result = result_of(network);
  std::vector<std::pair<std::int32_t, bool>> units;
  units.reserve(result.units.size());
  for (const server::UnitResult& unit : result.units) units.emplace_back(number(unit.id), unit.alive);
  EXPECT_EQ(units, (decltype(units){{1, true},
                                    {2, true},
                                    {48, false},
                                    {49, false},
                                    {50, false},
                                    {51, false},
                                    {52, false},
                                    {53, true}}));
  ASSERT_EQ(result.forgotten.size(), 1U);
  const server::ForgottenUnits& wasps = result.forgotten.front();
  EXPECT_EQ(std::tuple(wasps.type, number(wasps.seat), wasps.count, wasps.total_dealt),
            std::tuple("wasp", 1, 45, 45'000));
  proved_ending(network);
}

TEST(Turncoats, APlayerCastsOnACorpse) {
  Turncoats match;
  ASSERT_EQ(match.cast("smite", 2), v1::VERDICT_DONE);
  EXPECT_EQ(match.cast("mimic", 2), v1::VERDICT_DONE);
  control(match.network, server::Control::end);
  EXPECT_EQ(result_of(match.network).units.at(4).summoner, sim::UnitId{1});
  proved_ending(match.network);
}

TEST(Turncoats, AfterASurrenderATeamContendsIfItKeepsAUnitOrOneIsToRise) {
  for (const auto& [ability, contends] :
       {std::pair("charm", true), {"banish", true}, {"win_over", false}, {"smite", false}}) {
    Turncoats match;
    ASSERT_EQ(match.cast(ability, 3), v1::VERDICT_DONE);
    match.network.say(match.two, surrender());
    EXPECT_EQ(match.network.result.has_value(), !contends) << ability;
    if (!contends) {
      EXPECT_EQ(result_of(match.network).winner, sim::Team{1}) << ability;
    }
  }
}

TEST(Turncoats, AResultKeepsAUnitsOwnTeamAndSeatAndNamesTheTeamThatItFoughtFor) {
  Turncoats match;
  ASSERT_EQ(match.cast("charm", 2), v1::VERDICT_DONE);
  control(match.network, server::Control::end);
  const std::vector<server::UnitResult> units = result_of(match.network).units;
  EXPECT_EQ(std::tuple(units.at(1).team, units.at(1).seat, units.at(1).converted_to),
            std::tuple(sim::Team{2}, sim::SeatId{2}, sim::Team{1}));
  EXPECT_EQ(units.at(0).converted_to, sim::Team::none);
}

TEST(Turncoats, TheTurnTimeEndsTheTurnOfAUnitThatAPlayerHasTakenFromTheComputer) {
  FakeNetwork network(served_scenario("charmed-turn"), {.turn_time = 1s}, patient_limits);
  const FakeClient& watching = network.join({.spectate = true, .mode = client::Mode::lockstep});
  network.connect(hello_as(1));
  const auto unit_in_turn = [&] { return watching.session->state().column("clock", "active_unit")[0]; };
  network.tick(31);
  EXPECT_EQ(unit_in_turn(), 2);
  network.tick();
  EXPECT_EQ(unit_in_turn(), 3);
}

}  // namespace
}  // namespace phalanx::testing
