// What holds on every map. laws_test.cpp plays its random battles on maps too.

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <set>

#include "map/sight.hpp"
#include "phalanx/sim/path_finder.hpp"
#include "sim/map_oracle.hpp"
#include "sim/play.hpp"
#include "sim/random_battle.hpp"
#include "sim/seeds.hpp"

namespace phalanx::sim::testing {
namespace {

TerrainMap compile(const RandomMap& map, Point place) {
  return *scenario_from("spawn = [{ unit = 'a', team = 1, at = " + point_text(place) + " }]\n[unit.a]\n" +
                        map.text())
              .rules->catalog.map;
}

/// Whether a body has room to spare on any cell, so that it has no excuse to be in a wall.
bool could_fit(const TerrainMap& map, double radius, TerrainSet crosses, const std::set<std::size_t>& taken) {
  for (MapCell cell; cell.row < map.height; ++cell.row) {
    for (cell.column = 0; cell.column < map.width; ++cell.column) {
      if (!taken.contains(map.index_of(cell)) && room_at(map, map.centre(cell), crosses) > radius)
        return true;
    }
  }
  return false;
}

/// The cells that a body does not go to for room, since walls part it from them. One in a wall goes anywhere.
std::set<std::size_t> cut_off_from(const TerrainMap& map, MapCell start) {
  std::set<std::size_t> cells;
  const std::vector<double> costs = costs_from(map, start, 0);
  for (std::size_t cell = 0; cell < costs.size() && map.admits(start); ++cell) {
    if (!std::isfinite(costs[cell])) cells.insert(cell);
  }
  return cells;
}

void expect_bodies_have_room(const Battle& battle) {
  const TerrainMap map = map_now(battle);
  const UnitTable& units = battle.tables().units;
  const bool on_cells = map.movement == Movement::cells;
  std::set<std::size_t> taken;
  for (Row row = 0; row < units.rows(); ++row) {
    const Point at = units.position(row);
    const std::int32_t radius = units.value(AttributeId::radius)[row].raw;
    const TerrainSet crosses = battle.rules()[units.type[row]].crosses;
    SCOPED_TRACE("unit " + std::to_string(number(units.id[row])) + " on tick " +
                 std::to_string(battle.tick().count));
    if (on_cells) {
      ASSERT_EQ(at, map.centre(map.cell_at(at)));
      ASSERT_TRUE(radius == 0 || taken.insert(map.index_of(map.cell_at(at))).second);
      ASSERT_TRUE(map.admits(map.cell_at(at), crosses));
    } else if (room_at(map, at, crosses) <= std::max(radius - (map.is_hex() ? 4 : 0.001), 0.0)) {
      ASSERT_FALSE(
          could_fit(map, radius + map.cell_size.raw * 0.75, crosses, cut_off_from(map, map.cell_at(at))));
    }
  }
}

TEST(MapLaws, NoBodyIsEverInsideAWallOrSharesACell) {
  for_each_seed([](std::uint64_t seed) {
    const RandomBattle random(RandomBattle::on_a_map + seed, RandomBattle::Armies::different);
    Play play(random.scenario(false));
    while (!play.battle.is_over() && !HasFailure()) {
      expect_bodies_have_room(play.battle);
      play.battle.step(random.commands(play.battle, false));
    }
  });
}

TEST(MapLaws, AMirrorMatchIsAnExactDrawWhereverTheMapLies) {
  for_each_seed([](std::uint64_t seed) {
    const std::int32_t middle = seed % 2 == 0 ? 37 : -900'001;
    const RandomBattle random(RandomBattle::on_a_map + seed, RandomBattle::Armies::mirrored, middle);
    Play play(random.scenario(false));
    const UnitTable& units = play.battle.tables().units;
    while (!play.battle.is_over()) {
      play.battle.step(random.commands(play.battle, false));
      std::array<std::vector<std::array<Cell, 3>>, 2> sides;
      for (Row row = 0; row < units.rows(); ++row) {
        const Fixed x = units.x[row] - Fixed::whole(middle);
        sides[index(units.team[row]) - 1].push_back({units.team[row] == Team{1} ? x.raw : -x.raw,
                                                     units.y[row].raw, units.base(AttributeId::hp)[row].raw});
      }
      ASSERT_EQ(sides[0], sides[1]) << "tick " << play.battle.tick().count;
    }
    EXPECT_EQ(play.battle.outcome().winner, Team::none);
  });
}

TEST(MapLaws, AMirrorMatchWithNoChanceIsADrawWhateverTheSeeds) {
  for_each_seed([](std::uint64_t seed) {
    Dice dice(seed);
    RandomMap map(dice, {.is_symmetric = true, .middle = 11});
    std::string text = "ticks = 900\nseed = " + std::to_string(seed) + "\nspawn = [\n";
    for (std::int32_t left = dice.between(2, 8); left > 0; --left) {
      const Point at = map.take_place(dice);
      const std::string keys = "{ unit = 'a', attack = 20, move_speed = " + dice.pick({"2", "3", "3"});
      text += keys + ", team = 1, at = " + point_text(at) + " },\n";
      text += keys + ", team = 2, at = " + point_text({Fixed::whole(22) - at.x, at.y}) + " },\n";
    }
    Play play(text + "]\n[unit.a]\nradius = 0.2\n" + map.text());
    play.to(900);
    const UnitTable& units = play.battle.tables().units;
    ASSERT_EQ(units.rows() % 2, 0U);
    for (Row row = 0; row < units.rows(); row += 2) {
      ASSERT_EQ(units.x[row] + units.x[row + 1], Fixed::whole(22));
      ASSERT_EQ(units.base(AttributeId::hp)[row], units.base(AttributeId::hp)[row + 1]);
    }
  });
}

TEST(MapLaws, TheSearchFindsTheCheapestWayOverAnyTerrain) {
  std::size_t ways = 0;
  for_each_seed([&](std::uint64_t seed) {
    Dice dice(seed);
    RandomMap random(dice, {.most_cells_a_side = seed % 8 == 0 ? 150 : 30});
    const Point start = random.take_place(dice);
    const TerrainMap map = compile(random, start);
    const std::vector<double> costs = costs_from(map, map.cell_at(start), std::numbers::sqrt2);
    PathFinder finder(map);
    for (int query = 0; query < 40; ++query) {
      const MapCell goal{dice.between(0, map.width - 1), dice.between(0, map.height - 1)};
      const std::optional<std::int64_t> found = finder.cost(map.cell_at(start), goal);
      const double cheapest = costs[map.index_of(goal)];
      ASSERT_EQ(found.has_value(), std::isfinite(cheapest));
      if (!found) continue;
      ++ways;
      ASSERT_NEAR(static_cast<double>(found.value_or(0)) / 1e6, cheapest, cheapest * 1e-5 + 1e-6);
    }
  });
  EXPECT_GT(ways, 1000U);
}

TEST(MapLaws, SightIsTheSameBothWaysAndIsCutByWhatLiesInTheLine) {
  std::array<std::size_t, 2> seen{};
  for_each_seed([&](std::uint64_t seed) {
    Dice dice(seed);
    RandomMap random(dice, {.has_only_walls = true});
    const TerrainMap map = compile(random, random.take_place(dice));
    const Board board(map);
    const auto any_point = [&] {
      const Point centre = map.centre({dice.between(0, map.width - 1), dice.between(0, map.height - 1)});
      const std::int32_t spread = dice.one_in(2) ? 0 : 400;
      return Point{centre.x + Fixed{dice.between(-spread, spread)},
                   centre.y + Fixed{dice.between(-spread, spread)}};
    };
    for (int line = 0; line < 12; ++line) {
      const Point from = any_point();
      const Point to = any_point();
      const bool is_clear = is_line_clear(board, from, to, board.blocking(Blocks::sight));
      ASSERT_EQ(is_clear, is_line_clear(board, to, from, board.blocking(Blocks::sight)));
      ++seen[is_clear ? 1 : 0];
      double least_room = INFINITY;
      for (std::int64_t part = 0; part <= 100 && from != to; ++part) {
        const Point at = part_way(from, to, part, 100);
        least_room = std::min(least_room, room_at(map, at, 0));
        // Rounding may put a point of a line that touches a wall just inside it.
        const auto is_wall = [&](std::int32_t x, std::int32_t y) {
          return !map.admits(map.cell_at({at.x + Fixed{x}, at.y + Fixed{y}}));
        };
        ASSERT_FALSE(is_clear && is_wall(3, 3) && is_wall(-3, 3) && is_wall(3, -3) && is_wall(-3, -3));
      }
      ASSERT_TRUE(is_clear || least_room < 200);
    }
  });
  EXPECT_GT(std::min(seen[0], seen[1]), 100U);
}

}  // namespace
}  // namespace phalanx::sim::testing
