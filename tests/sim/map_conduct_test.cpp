// Whether units on a map go where, and as, a player would expect.

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "numbers/geometry.hpp"
#include "sim/map_oracle.hpp"
#include "sim/play.hpp"
#include "sim/random_map.hpp"
#include "sim/seeds.hpp"

namespace phalanx::sim::testing {
namespace {

Command move_to(std::int32_t unit, Point goal) {
  return {.kind = CommandKind::move, .unit = UnitId{unit}, .point = goal};
}

/// Steps until no unit has an order to move, or the battle is over. True in the first case.
bool walk_until_all_arrive(Play& play, const std::vector<Command>& orders) {
  play.battle.step(orders);
  const auto walks = [&] {
    return std::ranges::count(play.battle.tables().units.order.cells(), number(Order::move)) > 0;
  };
  while (walks() && !play.battle.is_over()) play.battle.step();
  return !walks();
}

/// A field with a wall down its middle column, and a gate in the middle of that.
std::string gate_map(std::int32_t width, std::int32_t height, std::int32_t gate, const std::string& keys) {
  std::string text = "[map]\n" + keys + "\nrows = [\n";
  for (std::int32_t row = 0; row < height; ++row) {
    const std::string half(static_cast<std::size_t>(width / 2), '.');
    const bool is_gate = row >= (height - gate) / 2 && row < (height - gate) / 2 + gate;
    text.append("'" + half).append(is_gate ? "." : "#").append(half + "',\n");
  }
  return text + "]\n";
}

TEST(MapConduct, AUnitSentAnywhereThatItCanReachGetsThereByAboutTheQuickestWay) {
  std::size_t trips = 0;
  for_each_seed([&](std::uint64_t seed) {
    Dice dice(seed);
    RandomMap random(dice, {.most_cells_a_side = 40});
    const Grid& grid = random.grid();
    const Point start = random.take_place(dice);
    // The widest body that passes between any two neighbouring cells, or a smaller one.
    const Fixed radius{grid.cell_size.raw / (grid.is_hex() ? 4 : 2) / dice.between(1, 2)};
    const std::string text = "ticks = 100000\nspawn = [{ unit = 'a', team = 1, at = " + point_text(start) +
                             " }]\n[unit.a]\nmove_speed = 4\nradius = " + to_string(radius) + "\n" +
                             random.text();
    Play play(text);
    const TerrainMap map = map_now(play.battle);
    const double by_steps = grid.steps == 8 ? 1 : 0;
    for (int trip = 0; trip < 6; ++trip) {
      const MapCell goal{dice.between(0, grid.width - 1), dice.between(0, grid.height - 1)};
      const double cost =
          costs_from(map, map.cell_at(play.position(1)),
                     grid.movement == Movement::free ? std::numbers::sqrt2 : by_steps)[map.index_of(goal)];
      const Tick began = play.battle.tick();
      SCOPED_TRACE("from " + point_text(play.position(1)) + " to " + point_text(map.centre(goal)) + " in\n" +
                   text);
      ASSERT_TRUE(walk_until_all_arrive(play, {move_to(1, map.centre(goal))}));
      if (!std::isfinite(cost)) continue;
      ++trips;
      ASSERT_EQ(play.position(1), map.centre(goal));
      const double ticks_a_cell = grid.cell_size.raw * 30 / 4000.0;
      ASSERT_LE(play.battle.tick() - began, (cost * 1.08 + 2) * ticks_a_cell);
    }
  });
  EXPECT_GT(trips, 250U);
}

TEST(MapConduct, FriendsThatAreSentAllOverAMapEachGetThere) {
  for_each_seed([](std::uint64_t seed) {
    Dice dice(seed);
    RandomMap random(dice, {.most_cells_a_side = 14});
    const Grid& grid = random.grid();
    std::string text = "ticks = 3000\nspawn = [\n";
    std::vector<Command> orders;
    for (std::int32_t unit = 1; unit <= 16; ++unit) {
      text += "{ unit = 'a', team = 1, at = " + point_text(random.take_place(dice)) + " },\n";
      orders.push_back(move_to(unit, random.take_place(dice)));
    }
    text += "]\ncommand = [\n";
    for (const Command& order : orders)
      text += "{ tick = 1, unit = " + std::to_string(number(order.unit)) +
              ", move = " + point_text(order.point) + " },\n";
    text += "]\n[unit.a]\nmove_speed = 3\nradius = " +
            to_string(Fixed{grid.cell_size.raw / (grid.is_hex() ? 4 : 2)});
    text += "\n" + random.text();
    Play play(text);
    const TerrainMap map = map_now(play.battle);
    std::vector<Command> on_the_way = orders;
    std::erase_if(on_the_way, [&](const Command& order) {
      const MapCell from = map.cell_at(play.position(number(order.unit)));
      return !std::isfinite(costs_from(map, from, 0)[map.index_of(map.cell_at(order.point))]);
    });
    play.to(1);
    const UnitTable& units = play.battle.tables().units;
    // One that has arrived may be pushed on by the others, so each is judged as its order ends.
    while (!on_the_way.empty() && !play.battle.is_over()) {
      std::erase_if(on_the_way, [&](const Command& order) {
        const Row row = play.row(number(order.unit));
        if (units.order[row] == Order::move) return false;
        EXPECT_LE(distance_between(units.position(row), order.point), 4 * grid.cell_size.raw) << text;
        return true;
      });
      play.battle.step();
    }
    ASSERT_TRUE(on_the_way.empty()) << "unit " << number(on_the_way.front().unit) << " for "
                                    << point_text(on_the_way.front().point) << " in\n"
                                    << text;
  });
}

TEST(MapConduct, ArmiesThatCanReachEachOtherFightToTheEnd) {
  std::size_t battles = 0;
  for_each_seed([&](std::uint64_t seed) {
    Dice dice(seed);
    RandomMap random(dice, {.most_cells_a_side = 40, .has_only_walls = seed % 2 == 0});
    std::string text = "ticks = 9000\nspawn = [\n";
    std::vector<Point> places;
    for (std::int32_t unit = 0, count = dice.between(2, 30); unit < count; ++unit) {
      places.push_back(random.take_place(dice));
      text += "{ team = " + std::to_string(1 + unit % 2) + ", unit = 'u" + std::to_string(dice.between(0, 2));
      text += "', at = " + point_text(places.back()) + " },\n";
    }
    text += "]\n";
    for (const char* name : {"u0", "u1", "u2"}) {
      text.append("[unit.").append(name).append("]\nattack = 20\nmove_speed = " + dice.pick({"2", "3", "5"}));
      text +=
          "\nradius = " + to_string(Fixed{random.grid().cell_size.raw / (random.grid().is_hex() ? 4 : 2)});
      text +=
          "\n" +
          dice.pick({"", "", "range = 6", "range = 6\nprojectile_speed = 20", "range = 5\nkeep_distance = 3",
                     "target = { score = '-it.hp' }", "vision = 2", "range = 0.1"}) +
          "\n";
    }
    text += random.text();
    Play play(text);
    const TerrainMap map = map_now(play.battle);
    const std::vector<double> costs = costs_from(map, map.cell_at(places.front()), 0);
    if (!std::ranges::all_of(places,
                             [&](Point at) { return std::isfinite(costs[map.index_of(map.cell_at(at))]); }))
      return;
    ++battles;
    while (!play.battle.is_over()) play.battle.step();
    EXPECT_NE(play.battle.outcome().ending, Ending::time_up) << text;
  });
  EXPECT_GT(battles, 30U);
}

void expect_all_to_cross(const std::string& map_keys) {
  Play play(R"(ticks = 9000
spawn = [
  { unit = 'a', team = 1, at = { cell = [15, 18] }, count = 500, columns = 20, spacing = [1, 1] },
  { unit = 'a', team = 1, at = { cell = [85, 18] }, count = 500, columns = 20, spacing = [-1, 1] },
]
[unit.a]
move_speed = 3
)" + gate_map(101, 61, 3, map_keys));
  std::vector<Command> orders;
  for (std::int32_t unit = 1; unit <= 1000; ++unit)
    orders.push_back(move_to(unit, at(unit <= 500 ? 78 : 22, 30)));
  ASSERT_TRUE(walk_until_all_arrive(play, orders));
  ::testing::Test::RecordProperty("ticks", play.battle.tick().count);
  // The gate is 28 from either goal, so all are through it, with a crowd of 500 between them and the goal.
  for (const Command& order : orders)
    ASSERT_LE(distance_between(play.position(number(order.unit)), order.point), 27'000);
}

TEST(MapConduct, AThousandUnitsCrossAGateBothWays) { expect_all_to_cross("movement = 'free'"); }
TEST(MapConduct, AThousandUnitsCrossAGateBothWaysByFourSteps) { expect_all_to_cross("movement = 'cells'"); }
TEST(MapConduct, AThousandUnitsCrossAGateBothWaysByEightSteps) {
  expect_all_to_cross("movement = 'cells'\nsteps = 8");
}

TEST(MapConduct, ABodyGoesThroughAGapAsWideAsItselfAndNoNarrower) {
  for (std::int32_t gate = 1; gate <= 5; ++gate) {
    for (const std::int32_t extra : {-300, 0, 1}) {
      for (const std::int32_t count : {1, 12}) {
        const std::string radius = to_string(Fixed{gate * 500 + extra});
        SCOPED_TRACE(std::to_string(count) + " of radius " + radius);
        Play play("ticks = 3000\nspawn = [{ unit = 'a', team = 1, at = [4.3, 3.1], columns = 3, count = " +
                  std::to_string(count) + " }]\n[unit.a]\nmove_speed = 3\nradius = " + radius + "\n" +
                  gate_map(61, 30, gate, ""));
        std::vector<Command> orders;
        for (std::int32_t unit = 1; unit <= count; ++unit) orders.push_back(move_to(unit, at(50, 8)));
        ASSERT_TRUE(walk_until_all_arrive(play, orders));
        for (std::int32_t unit = 1; unit <= count; ++unit)
          ASSERT_EQ(play.position(unit).x > Fixed::whole(30), extra <= 0);
      }
    }
  }
}

TEST(MapConduct, UnitsTakeAnotherGateWhenBodiesThatCannotMoveFillTheNearest) {
  for (const std::string movement : {"free", "cells"}) {
    std::string map = gate_map(31, 30, 1, "movement = '" + movement + "'");
    map[map.rfind('#')] = '.';
    Play play(R"(ticks = 3000
spawn = [
  { unit = 'a', team = 1, at = [4, 10], count = 6, columns = 2, move_speed = 3 },
  { unit = 'a', team = 1, at = [15, 14] },
]
[unit.a]
)" + map);
    std::vector<Command> orders;
    for (std::int32_t unit = 1; unit <= 6; ++unit) orders.push_back(move_to(unit, at(26, 12)));
    ASSERT_TRUE(walk_until_all_arrive(play, orders)) << movement;
    for (std::int32_t unit = 1; unit <= 6; ++unit)
      EXPECT_LE(distance_between(play.position(unit), at(26, 12)), 4000);
  }
}

TEST(MapConduct, AnArmyThatIsWalledOffFromItsEnemyWaitsAtTheWallWithoutACrush) {
  Play play(R"(spawn = [
  { unit = 'a', team = 1, at = [2, 8], count = 100, columns = 6, move_speed = 3, attack = 1 },
  { unit = 'a', team = 2, at = [30, 20] },
]
[unit.a]
)" + gate_map(41, 40, 0, ""));
  play.to(900);
  const UnitTable& units = play.battle.tables().units;
  std::int32_t pressed = 0;
  for (Row row = 0; row < 100; ++row) {
    EXPECT_LE(distance_between(units.position(row), at(19, 20)), 12'000);
    pressed += distance_between(units.position(row), at(19, 20)) <= 2000 ? 1 : 0;
  }
  // Nine fit there without touching.
  EXPECT_LE(pressed, 14);
}

TEST(MapConduct, AnArmySentWhereItCannotGoSharesItsSearchesAndStopsAtTheWall) {
  Play play(
      "ticks = 3000\nspawn = [{ unit = 'a', team = 1, at = [5, 5], count = 400, columns = 20 }]\n"
      "[unit.a]\nmove_speed = 5\n" +
      gate_map(301, 100, 0, ""));
  std::vector<Command> orders;
  for (std::int32_t unit = 1; unit <= 400; ++unit) orders.push_back(move_to(unit, at(250, 60)));
  play.battle.step(orders);
  play.to(15);
  const MapTables& tables = *play.battle.tables().map_tables;
  EXPECT_EQ(std::ranges::count(tables.walkers.route.cells(), 0), 0);
  EXPECT_LE(tables.shared_routes.rows(), 8U);
  ASSERT_TRUE(walk_until_all_arrive(play, {}));
  for (const Command& order : orders)
    ASSERT_LE(distance_between(play.position(number(order.unit)), at(149, 60)), 22'000);
}

}  // namespace
}  // namespace phalanx::sim::testing
