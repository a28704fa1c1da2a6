// Whether units that are left to themselves behave as someone watching them would expect.

#include <gtest/gtest.h>

#include <map>
#include <set>

#include "numbers/geometry.hpp"
#include "play.hpp"
#include "random_battle.hpp"
#include "seeds.hpp"

namespace phalanx::sim::testing {
namespace {

constexpr std::int32_t ticks_a_second = 30;

/// A unit that can move and hurt, by an attack or by a spell alone.
std::string random_fighter(Dice& dice, const std::string& name) {
  std::string text = "[unit." + name + "]\nmax_hp = " + std::to_string(dice.between(40, 200));
  text += "\nmove_speed = " + dice.pick({"1.5", "2.6", "3", "3", "3.1", "5", "9"});
  text += "\nradius = " + dice.pick({"0.5", "0.5", "0.5", "0.2", "0", "1", "3"});
  text += "\n" + dice.pick({"", "", "", "vision = 3", "vision = 30", "vision = 0"});
  const std::string range = dice.pick({"1.5", "1.5", "0.1", "4", "7", "20"});
  if (dice.one_in(5)) {
    return text + "\nabilities = ['" + name + "']\n[ability." + name +
           "]\ntarget = 'nearest_enemy'\ncooldown = '1s'\neffects = ['zap']\nrange = " + range + "\n";
  }
  text += "\nrange = " + range + "\nattack = " + std::to_string(dice.between(8, 30));
  text += "\nattack_speed = " + dice.pick({"0.7", "1", "2.5"});
  return text + "\n" +
         dice.pick({"", "", "", "keep_distance = 4", "projectile_speed = 20", "target = { score = '-it.hp' }",
                    "retarget = '1s'"}) +
         "\n";
}

std::string random_armies(std::uint64_t seed) {
  Dice dice(seed);
  std::string text = "ticks = 18000\nseed = " + std::to_string(seed) + "\nspawn = [\n";
  const std::int32_t teams = dice.one_in(4) ? 3 : 2;
  for (std::int32_t squad = 0, squads = dice.between(teams, 8); squad < squads; ++squad) {
    text +=
        "{ team = " + std::to_string(1 + squad % teams) + ", unit = 'u" + std::to_string(dice.between(0, 3));
    text += "', count = " + dice.pick({"1", "1", "3", "8", "25"});
    text += ", columns = " + dice.pick({"1", "5", "25"});
    // Whole numbers and no jitter put units exactly in line, where pushing alone never parts them.
    text += ", jitter = " + dice.pick({"0", "0.4"});
    text += ", at = [" + std::to_string(10 * dice.between(-4, 4));
    text += ", " + std::to_string(10 * dice.between(-2, 2)) + "] },\n";
  }
  text +=
      "]\n[effect.zap]\nduration = 'instant'\ncomponents = [{ kind = 'trigger', on = 'apply', do = [{ damage "
      "= 15 }] }]\n";
  for (const char* name : {"u0", "u1", "u2", "u3"}) text += random_fighter(dice, name);
  return text;
}

/// Notes when each unit last attacked, cast or got anywhere.
class IdleWatch {
 public:
  /// The longest that any unit has now been idle, in ticks, and which.
  std::pair<std::int32_t, std::int32_t> look(const Battle& battle, const TickReport& report) {
    std::set<UnitId> acted;
    for (const Event& event : report.events) {
      if (event.kind == EventKind::attack || event.kind == EventKind::cast) acted.insert(event.source);
    }
    std::pair<std::int32_t, std::int32_t> longest;
    const UnitTable& units = battle.tables().units;
    for (Row row = 0; row < units.rows(); ++row) {
      const Point at = units.position(row);
      auto& [since, spot] = last_.try_emplace(units.id[row], battle.tick(), at).first->second;
      if (acted.contains(units.id[row]) || distance_between(spot, at) > 500)
        std::tie(since, spot) = std::pair(battle.tick(), at);
      longest = std::max(longest, {battle.tick() - since, number(units.id[row])});
    }
    return longest;
  }

 private:
  std::map<UnitId, std::pair<Tick, Point>> last_;
};

TEST(Conduct, RandomArmiesFightToTheEndAndNobodyStandsIdle) {
  for_each_seed([](std::uint64_t seed) {
    const std::string scenario = random_armies(seed);
    Play play(scenario);
    IdleWatch watch;
    while (!play.battle.is_over()) {
      const auto [ticks, unit] = watch.look(play.battle, play.battle.step());
      ASSERT_LE(ticks, 5 * ticks_a_second)
          << "unit " << unit << " on tick " << play.battle.tick().count << " of\n"
          << scenario;
    }
    // Whoever outruns the rest here also shoots at them, so even that ends.
    const Ending ending = play.battle.outcome().ending;
    EXPECT_TRUE(ending == Ending::victory || ending == Ending::all_dead) << scenario;
  });
}

TEST(Conduct, AGroupOfAnySizeArrivesAroundItsGoalWhateverStandsThere) {
  for_each_seed([](std::uint64_t seed) {
    Dice dice(seed);
    const std::int32_t count = dice.between(2, 120);
    std::string text =
        "ticks = 3000\nspawn = [{ unit = 'a', team = 1, at = [-25, -3], count = " + std::to_string(count);
    text += ", columns = " + dice.pick({"1", "4", "12"});
    text += ", move_speed = " + dice.pick({"2", "3", "8"}) + " },";
    text += dice.pick({"", "{ unit = 'a', team = 1, at = [0, 0], radius = 2 }",
                       "{ unit = 'a', team = 1, at = [-1, -1], count = 9, columns = 3 }"});
    Play play(text + "]\n[unit.a]\n");
    std::vector<Command> orders;
    for (std::int32_t unit = 1; unit <= count; ++unit)
      orders.push_back({.kind = CommandKind::move, .unit = UnitId{unit}});
    play.battle.step(orders);
    const UnitTable& units = play.battle.tables().units;
    const auto still_walks = [&] { return std::ranges::count(units.order.cells(), number(Order::move)) > 0; };
    while (still_walks() && !play.battle.is_over()) play.battle.step();
    ASSERT_FALSE(still_walks()) << text;
    // Bodies of radius 0.5 fill a circle of about 0.55 times the root of their number.
    const std::int64_t room = 4000 + square_root(std::int64_t{count} * Fixed::scale * Fixed::scale);
    for (Row row = 0; row < units.rows(); ++row)
      ASSERT_LE(distance_between(units.position(row), {}), room) << text;
  });
}

TEST(Conduct, InEveryPairOfTheAutobattlersFightersEachThatCanReachTheOtherAttacks) {
  const std::string rules = R"(include = [")" PHALANX_SOURCE_DIR R"(/content/packs/autobattler/rules"])";
  const auto pair_of = [&](const std::string& one, const std::string& other) {
    return rules + "\nticks = 3600\nspawn = [{ unit = '" + one + "', team = 1, at = [-8, 0] }, { unit = '" +
           other + "', team = 2, at = [8, 1] }]";
  };
  const std::vector<std::string> names =
      scenario_from(pair_of("knight", "knight")).rules->catalog.unit_types.names();
  ASSERT_GE(names.size(), 10U);
  for (const std::string& one : names) {
    for (const std::string& other : names) {
      // A skeleton is a summon, which crumbles by itself.
      if (one == "skeleton") continue;
      Play play(pair_of(one, other));
      play.to(3600);
      const std::vector<Event> attacks = play.events_of(EventKind::attack);
      EXPECT_GT(std::ranges::count(attacks, UnitId{1}, &Event::source), 0) << one << " against " << other;
    }
  }
}

}  // namespace
}  // namespace phalanx::sim::testing
