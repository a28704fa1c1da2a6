#include <gtest/gtest.h>

#include <algorithm>

#include "sim/dice.hpp"
#include "sim/play.hpp"
#include "sim/seeds.hpp"

namespace phalanx::sim::testing {
namespace {

constexpr std::string_view two_computers =
    R"(seat = [{ team = 1, player = "computer" }, { team = 2, player = "computer" }]
)";

std::string armies_of(std::int32_t count) {
  const std::string keys = R"(unit = "soldier", columns = 10, count = )" + std::to_string(count);
  return "spawn = [{ team = 1, at = [-2, 0], spacing = [-1.5, 1.5], " + keys +
         " }, { team = 2, at = [2, 0], spacing = [1.5, 1.5], " + keys + " }]\n";
}

TEST(Computer, AMirrorMatchInRealTimeIsAnExactDrawWhateverTheSeeds) {
  Play play(std::string(two_computers) + R"(include = [")" PHALANX_SOURCE_DIR R"(/content/packs/lanes/rules"]
team_seeds = [1, 2]
spawn = [
  { unit = "core", team = 1, at = [-20, 0] }, { unit = "core", team = 2, at = [20, 0] },
  { unit = "knight", team = 1, at = [-6, 0], count = 3 }, { unit = "knight", team = 2, at = [6, 0], count = 3 },
  { unit = "mage", team = 2, at = [9, -1], count = 4 }, { unit = "mage", team = 1, at = [-9, -1], count = 4 },
  { unit = "footman", team = 1, at = [-4, -3], count = 6 }, { unit = "footman", team = 2, at = [4, -3], count = 6 },
])");
  play.to(3000);
  const UnitTable& units = play.battle.tables().units;
  std::array<std::vector<std::array<Cell, 3>>, 2> sides;
  for (Row row = 0; row < units.rows(); ++row) {
    const std::int32_t facing = units.team[row] == Team{1} ? 1 : -1;
    sides[index(units.team[row]) - 1].push_back(
        {units.x[row].raw * facing, units.y[row].raw, units.base(AttributeId::hp)[row].raw});
  }
  EXPECT_EQ(sides[0], sides[1]);
  EXPECT_EQ(play.battle.outcome().winner, Team::none);
  EXPECT_GT(play.events_of(EventKind::cast).size(), 20U);
}

TEST(Computer, BeatsTheSameArmyLeftToItself) {
  for (const std::int32_t seat : {1, 2}) {
    Play play(R"(include = [")" PHALANX_SOURCE_DIR R"(/content/packs/autobattler/mirror.toml"])");
    play.send({.kind = CommandKind::stand_in, .subject = seat});
    play.to(limits::max_ticks);
    EXPECT_EQ(play.battle.outcome().winner, Team{seat});
  }
}

TEST(Computer, ThinksForOnlySoManyUnitsOnATick) {
  for (const std::string_view rules : {"", "turns = true"}) {
    Play play(std::string(two_computers) + armies_of(3000) + "[rules]\n" + std::string(rules) + R"(
[computer]
pace = "1 tick"
[unit.soldier]
max_ap = 2
attack = 1
range = 30
abilities = ["shout"]
[ability.shout]
auto = false
area = { side = "allies", within = 9 }
cooldown = "9s"
effects = ["heart"]
[effect.heart]
duration = "1s"
components = [{ kind = "modifier", attribute = "attack", percent = 50 }])");
    std::int64_t most = 0;
    for (int tick = 0; tick < 5; ++tick)
      most = std::max<std::int64_t>(
          most, std::ranges::count(play.battle.step().events, EventKind::order, &Event::kind));
    EXPECT_GT(most, 0);
    // Finding a unit's neighbours alone costs more than 1,000 of its team's allowance.
    EXPECT_LE(most, 2 * limits::thinking_work / 1000);
    EXPECT_FALSE(play.battle.is_over());
  }
}

TEST(Computer, ItsThinkingCountsTowardTheLimitOnWork) {
  const std::string battle = armies_of(300) + R"toml(
[computer]
score = "sum(all, sum(all, count(all)))"
[unit.soldier]
attack = 1
range = 9)toml";
  Play humans(battle);
  Play computers(std::string(two_computers) + battle);
  humans.to(10);
  computers.to(10);
  EXPECT_EQ(humans.battle.outcome().ending, Ending::running);
  EXPECT_EQ(computers.battle.outcome().ending, Ending::overloaded);
}

TEST(Computer, EndsATurnInWhichEverythingIsFree) {
  Play play(std::string(two_computers) + armies_of(1) + R"(
[rules]
turns = true
turn_limit = 2
[unit.soldier]
max_hp = 1000000
attack = 1
attack_ap = 0
move_ap = 0)");
  play.to(limits::max_ticks);
  EXPECT_EQ(play.events_of(EventKind::turn).size(), 4U);
}

TEST(Computer, HurriesToFinishWithinTheTimeForATurn) {
  Play play(std::string(two_computers) + armies_of(40) + R"(
[rules]
turns = true
turn_time = "5s"
[unit.soldier]
max_ap = 2
attack = 1
range = 99
max_hp = 1000)");
  while (play.events_of(EventKind::turn).empty()) play.to(play.battle.tick().count + 1);
  EXPECT_EQ(play.events_of(EventKind::attack).size(), 80U);
}

TEST(Computer, SaysWhatItChoseAndWhy) {
  Play play(
      std::string(two_computers) +
      R"(spawn = [{ unit = "soldier", team = 1, at = [0, 0] }, { unit = "soldier", team = 2, at = [1, 0], hp = 5 }]
[rules]
turns = true
[unit.soldier]
max_ap = 1
attack = 5)");
  play.to(limits::max_ticks);
  ASSERT_EQ(play.events_of(EventKind::motive).size(), 1U);
  const Event order = play.events_of(EventKind::order).front();
  const Event motive = play.events_of(EventKind::motive).front();
  EXPECT_EQ(std::tuple(order.source, CommandKind{order.subject}, order.target),
            std::tuple(UnitId{1}, CommandKind::attack, UnitId{2}));
  EXPECT_EQ(std::pair(Motive{motive.subject}, motive.target), std::pair(Motive::finish, UnitId{2}));
  EXPECT_EQ(motive.amount, motive.raw - motive.reacted);
}

/// Random plain armies in turns, on an open field or on a map on which every floor can be reached.
std::string plain_armies_in_turns(std::uint64_t seed) {
  Dice dice(seed);
  std::string text =
      std::string(two_computers) + "seed = " + std::to_string(seed) + "\nticks = 1000000\nspawn = [";
  for (std::int32_t i = 0; i < 6; ++i) {
    text += R"({ unit = "soldier", team = )" + std::to_string(1 + i % 2) +
            (seed % 5 == 0 ? ", at = [" : ", at = { cell = [") + std::to_string(i % 2 * 22 + 1) + ", " +
            std::to_string(1 + i) + (seed % 5 == 0 ? "]" : "] }");
    text += ", range = " + dice.pick({"0", "1.5", "4", "7"});
    text += ", max_ap = " + dice.pick({"2", "4", "9"});
    text += ", move_ap = " + dice.pick({"0.5", "1", "1"});
    text += ", radius = " + dice.pick({"0.3", "0.4", "0.45"}) + " },\n";
  }
  text += "]\n[rules]\nturns = true\nturn_limit = 300\n";
  if (dice.one_in(3)) text += "turn_order = 'holder.max_ap'\n";
  text += "[computer]\npace = '1 tick'\n[unit.soldier]\nattack = 25\nattack_ap = 2\n";
  if (seed % 5 == 0) return text;
  text += "[terrain.mud]\nsymbol = ':'\ncost = 2\n[map]\ncell_size = " + dice.pick({"1", "1", "3"}) + "\n";
  text += std::array{"", "movement = 'cells'", "movement = 'cells'\nsteps = 8",
                     "grid = 'hex'\nmovement = 'cells'"}[seed % 5 - 1];
  return text + R"(
rows = [
  "......#.......#.........",
  "......#...#...#...###...",
  "...::.#...#...#.....#...",
  "...::.#...#:::#.....#...",
  "......#...#...#...###...",
  "......#...#...#.........",
  "..........#.......#.....",
  "..........#.......#.....",
])";
}

TEST(Computer, FindsItsWayAndFightsToTheEndOnAnyGround) {
  for_each_seed([](std::uint64_t seed) {
    Play play(plain_armies_in_turns(seed));
    play.battle.report_events(false);
    play.to(limits::max_ticks);
    EXPECT_EQ(play.battle.outcome().ending, Ending::victory);
  });
}

}  // namespace
}  // namespace phalanx::sim::testing
