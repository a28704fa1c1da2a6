#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "phalanx/content/scenario.hpp"

namespace phalanx::tools {

/// Sums over battles. All are integers, so the order in which battles finish changes nothing.
struct BalanceTotals {
  /// The sums for some units. Amounts are in thousandths.
  struct Units {
    std::int64_t count = 0;
    std::int64_t survivors = 0;
    std::int64_t ticks_alive = 0;
    /// The length of the battle for each of them, from its arrival if it was summoned or came later.
    std::int64_t ticks_possible = 0;
    std::int64_t dealt = 0;
    std::int64_t taken = 0;
    std::int64_t healing = 0;
    /// One unit may be killed and rise many times.
    std::int64_t killed = 0;
    std::int64_t risen = 0;
    std::int64_t dismissed = 0;
    /// The summons of their summons count too.
    std::int64_t dealt_by_summons = 0;
    /// These are the parts of `ticks_alive` and of `dealt` in which they fought for another team.
    std::int64_t ticks_converted = 0;
    std::int64_t dealt_converted = 0;
  };

  struct Effect {
    std::int64_t applications = 0;
    /// This counts the ticks on which any unit had the effect in force.
    std::int64_t ticks_in_force = 0;
    std::int64_t damage = 0;
    std::int64_t healing = 0;
  };

  /// By team and type.
  std::map<std::pair<std::int32_t, std::string>, Units> units;
  /// By team and owner. Props and dismissed units are not in `count` or `survivors`.
  std::map<std::pair<sim::Team, sim::SeatId>, Units> seats;
  std::map<std::string, Effect> effects;
  std::int64_t overloaded = 0;

  void add(const BalanceTotals& other);
};

/// How one battle ended.
struct BattleResult {
  sim::Team winner = sim::Team::none;
  std::int32_t ticks = 0;
  /// This is a hash of the living units, whose table holds no seed.
  std::uint64_t fingerprint = 0;

  friend bool operator==(const BattleResult&, const BattleResult&) = default;
};

/// One set of rules, played with many seeds.
struct Trial {
  std::string label;
  content::Scenario scenario;
  /// The results are in the order of their seeds.
  std::vector<BattleResult> results;
  BalanceTotals tally;
};

/// Plays the scenario with that seed for every team.
std::pair<BattleResult, BalanceTotals> play_battle(const content::Scenario& scenario, std::uint64_t seed);

}  // namespace phalanx::tools
