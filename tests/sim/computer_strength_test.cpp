#include <gtest/gtest.h>

#include <filesystem>
#include <iostream>

#include "sim/dice.hpp"
#include "sim/plain_player.hpp"
#include "sim/play.hpp"

namespace phalanx::sim::testing {
namespace {

constexpr std::uint64_t seeds_played = 200;

content::Scenario tactics(const std::string& name) {
  return scenario_from(R"(include = [")" PHALANX_SOURCE_DIR "/content/packs/tactics/" + name + R"(.toml"])");
}

/// Both teams get the spawns of one, by the seed, each the other's mirror image, and the seed shuffles who
/// stands where. The rules have no chance in them, so without that the plain player would play every game
/// alike.
Setup with_equal_armies(const content::Scenario& scenario, std::uint64_t seed) {
  const Team model{1 + static_cast<std::int32_t>(seed % 2)};
  std::vector<Spawn> army;
  for (const Spawn& spawn : scenario.setup.spawns) {
    if (spawn.team == model) army.push_back(spawn);
  }
  Dice dice(seed);
  const auto starters = std::ranges::stable_partition(army, &Spawn::is_there_at_start).begin() - army.begin();
  for (auto i = static_cast<std::int32_t>(starters) - 1; i > 0; --i)
    std::swap(army[i].at, army[dice.between(0, i)].at);

  Setup setup{.seed = seed, .last_tick = {limits::max_ticks}};
  for (Spawn spawn : army) {
    spawn.seat.reset();
    setup.spawns.push_back(spawn);
    spawn.team = Team{3 - number(model)};
    spawn.at.x = scenario.rules->axis * 2 - spawn.at.x;
    spawn.spacing.x = -spawn.spacing.x;
    setup.spawns.push_back(spawn);
  }
  return setup;
}

/// The battle must be won or lost by its own rules, and not run into its limit on turns.
Team winner_of(const content::Scenario& scenario, Setup setup, std::array<Player, 2> players) {
  setup.seats = {{SeatId{1}, Team{1}, players[0]}, {SeatId{2}, Team{2}, players[1]}};
  Battle battle(scenario.rules, setup);
  battle.report_events(false);
  while (!battle.is_over()) {
    const Team active = battle.tables().clock.active_team[0];
    if (players[index(active) - 1] == Player::computer) {
      battle.step();
    } else {
      EXPECT_EQ(battle.step(std::array{plain_command(battle, SeatId{number(active)})}).verdicts.front(),
                Verdict::done);
    }
    if (::testing::Test::HasFailure()) break;
  }
  EXPECT_NE(battle.outcome().ending, Ending::time_up) << "seed " << setup.seed;
  return battle.outcome().winner;
}

class Tactics : public ::testing::TestWithParam<std::string> {};

TEST_P(Tactics, TheComputerWinsThreeInFourAgainstAPlainPlayer) {
  const content::Scenario scenario = tactics(GetParam());
  std::uint64_t wins = 0;
  for (std::uint64_t seed = 1; seed <= seeds_played; ++seed) {
    const sim::Setup setup = with_equal_armies(scenario, seed);
    wins += winner_of(scenario, setup, {Player::computer, Player::human}) == Team{1} ? 1 : 0;
    wins += winner_of(scenario, setup, {Player::human, Player::computer}) == Team{2} ? 1 : 0;
  }
  std::cout << "The computer won " << wins << " of " << 2 * seeds_played << ".\n";
  EXPECT_GE(wins, 2 * seeds_played * 3 / 4);
}

TEST_P(Tactics, TwoComputersFightItOut) {
  const content::Scenario scenario = tactics(GetParam());
  std::array<std::uint64_t, 3> wins{};
  for (std::uint64_t seed = 1; seed <= seeds_played; ++seed)
    ++wins[index(
        winner_of(scenario, with_equal_armies(scenario, seed), {Player::computer, Player::computer}))];
  std::cout << "Team 1 won " << wins[1] << ", team 2 " << wins[2] << ", and nobody " << wins[0] << ".\n";
}

std::vector<std::string> tactics_scenarios() {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(PHALANX_SOURCE_DIR "/content/packs/tactics")) {
    if (entry.path().extension() == ".toml") names.push_back(entry.path().stem().string());
  }
  std::ranges::sort(names);
  return names;
}

INSTANTIATE_TEST_SUITE_P(Pack, Tactics, ::testing::ValuesIn(tactics_scenarios()),
                         [](const auto& each) { return each.param; });

}  // namespace
}  // namespace phalanx::sim::testing
