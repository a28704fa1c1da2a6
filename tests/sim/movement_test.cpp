#include <gtest/gtest.h>

#include "numbers/geometry.hpp"
#include "sim/play.hpp"
#include "sim/random_battle.hpp"
#include "space/point_tree.hpp"

namespace phalanx::sim::testing {
namespace {

Play with_spawns(const std::string& spawns) { return Play("spawn = [" + spawns + "]\n[unit.a]\n"); }

TEST(Movement, AUnitCoversExactlyItsSpeedInASecondTowardTheEnemysCentre) {
  Play play = with_spawns(R"({ unit = "a", team = 1, at = [0, 0], move_speed = 1 },
    { unit = "a", team = 2, at = [100, -5], count = 2, spacing = [0, 10] })");
  play.to(30);
  EXPECT_EQ(play.position(1), at(1, 0));
}

TEST(Movement, AUnitStopsAtItsRangeAndAttacksOnTheNextTick) {
  Play play = with_spawns(R"({ unit = "a", team = 1, at = [0, 0], move_speed = 30, range = 2.5, attack = 10 },
    { unit = "a", team = 2, at = [3, 4] })");
  play.to(3);
  EXPECT_EQ(play.position(1), (Point{Fixed{1500}, Fixed{2000}}));
  EXPECT_EQ(play.value(2, "hp"), "100");
  play.to(4);
  EXPECT_EQ(play.value(2, "hp"), "90");
}

TEST(Targeting, AUnitKeepsItsTargetWhenAnotherComesNearer) {
  Play play = with_spawns(R"({ unit = "a", team = 1, at = [0, 0], range = 9, attack = 10 },
    { unit = "a", team = 2, at = [5, 0] }, { unit = "a", team = 2, at = [-8, 0], move_speed = 9 })");
  play.to(31);
  EXPECT_EQ(play.value(2, "hp"), "80");
  EXPECT_EQ(play.value(3, "hp"), "100");
}

TEST(Targeting, ATieGoesToTheFollowingTeamAndThenToTheEarlierPlace) {
  Play play = with_spawns(
      R"({ unit = "a", team = 1, at = [-5, 0] }, { unit = "a", team = 2, at = [0, 0], range = 9, attack = 10 },
    { unit = "a", team = 3, at = [0, 5] }, { unit = "a", team = 3, at = [0, -5] })");
  play.to(1);
  EXPECT_EQ(play.value(3, "hp"), "90");
}

TEST(Attacks, ARateOf1Point4Is140In100Seconds) {
  Play play = with_spawns(R"({ unit = "a", team = 1, at = [0, 0], attack = 1, attack_speed = 1.4 },
    { unit = "a", team = 2, at = [1.2, 0], max_hp = 1000 })");
  play.to(3000);
  EXPECT_EQ(play.value(2, "hp"), "860");
}

TEST(Attacks, ComeAtMostOnceATickAndNeverAtSpeed0) {
  Play play = with_spawns(R"({ unit = "a", team = 1, at = [0, 0], attack = 1, attack_speed = 500 },
    { unit = "a", team = 2, at = [1.2, 0], attack = 1, attack_speed = 0 })");
  play.to(10);
  EXPECT_EQ(play.value(2, "hp"), "90");
  EXPECT_EQ(play.value(1, "hp"), "100");
}

TEST(Separation, EachOfTwoUnitsGivesWayByAQuarterOfTheOverlap) {
  Play play =
      with_spawns(R"({ unit = "a", team = 1, at = [0, 0], count = 2, spacing = [0, 0.6], move_speed = 1 })");
  play.to(1);
  EXPECT_EQ(play.position(1).y, Fixed{-100});
  EXPECT_EQ(play.position(2).y, Fixed{700});
}

TEST(Separation, AUnitGivesWayByHalfTheOverlapToOneThatCannotWalk) {
  Play play = with_spawns(
      R"({ unit = "a", team = 1, at = [0, 0] }, { unit = "a", team = 1, at = [0, 0.6], move_speed = 1 })");
  play.to(1);
  EXPECT_EQ(play.position(1).y, Fixed{});
  EXPECT_EQ(play.position(2).y, Fixed{800});
}

TEST(Separation, EnemiesOnOneSpotEachStepBack) {
  Play play = with_spawns(R"({ unit = "a", team = 1, at = [0, 0], move_speed = 1 },
    { unit = "a", team = 2, at = [0, 0], move_speed = 1 })");
  play.to(1);
  EXPECT_EQ(play.position(1).x, Fixed{-250});
  EXPECT_EQ(play.position(2).x, Fixed{250});
}

TEST(Separation, AHeapAroundAGiantSpreadsUntilNoTwoOverlap) {
  Play play =
      with_spawns(R"({ unit = "a", team = 1, at = [0, 0], count = 100, spacing = [0, 0], move_speed = 1 },
    { unit = "a", team = 1, at = [1, 1], radius = 5 })");
  play.to(1500);
  const UnitTable& units = play.battle.tables().units;
  const Column<Fixed>& radii = units.value(AttributeId::radius);
  for (Row a = 0; a < units.rows(); ++a) {
    for (Row b = 0; b < a; ++b) {
      ASSERT_GE(distance_squared(units.position(a), units.position(b)), squared(radii[a] + radii[b]))
          << a << " " << b;
    }
  }
}

TEST(PointTree, FindsWhatLookingAtEveryPointWould) {
  Dice dice(5);
  for (const std::int32_t spread : {0, 4, 50'000, 1'000'000'000}) {
    for (const Row count : {1U, 9U, 33U, 700U}) {
      const auto anywhere = [&] {
        return Point{Fixed{dice.between(-spread, spread)}, Fixed{dice.between(-spread, spread)}};
      };
      std::vector<Point> points;
      PointTree tree;
      for (Row row = 0; row < count; ++row) tree.entries().push_back({points.emplace_back(anywhere()), row});
      tree.build();
      for (int query = 0; query < 30; ++query) {
        const Point from = anywhere();
        const std::int64_t reach = squared(Fixed{dice.between(0, spread)});
        std::vector<Row> within;
        for (Row row = 0; row < count; ++row) {
          if (distance_squared(from, points[row]) <= reach) within.push_back(row);
        }
        Pool pool;
        List<Row> found(pool);
        tree.find_all({}, from, reach, found);
        std::ranges::sort(found);
        ASSERT_TRUE(std::ranges::equal(found, within));

        PointTree::Nearest nearest{reach};
        PointTree::Nearest first{reach};
        tree.find_nearest({}, from, no_row, nearest);
        tree.find_first({}, from, no_row, first);
        const auto apart = [&](Row row) { return distance_squared(from, points[row]); };
        ASSERT_EQ(nearest.row, within.empty() ? no_row : std::ranges::min(within, {}, apart));
        ASSERT_EQ(first.row, within.empty() ? no_row : within.front());
      }
    }
  }
}

}  // namespace
}  // namespace phalanx::sim::testing
