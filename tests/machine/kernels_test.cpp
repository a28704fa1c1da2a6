#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <set>

#include "phalanx/machine/executor.hpp"

namespace phalanx::machine {
namespace {

using sim::Cell;
using sim::Row;

/// Calls `check` with the plain loops, and with the vector code of each instruction set that runs here.
template <class Check>
void on_every_target(Check check) {
  check(sim::plain_kernels);
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    check(vector_kernels());
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(Kernels, ScansFindTheirRowsAtEveryLength) {
  on_every_target([](const sim::Kernels& kernels) {
    std::mt19937 random(1);
    for (Row length = 0; length < 200; ++length) {
      std::vector<Cell> before(length);
      std::vector<Cell> after(length);
      std::vector<Row> low;
      std::vector<Row> changed;
      for (Row row = 0; row < length; ++row) {
        before[row] = random() % 9 == 0 ? INT32_MIN : static_cast<Cell>(random() % 5) - 2;
        after[row] = random() % 3 == 0 ? 7 : before[row];
        if (before[row] <= -1) low.push_back(row);
        if (after[row] == 7) changed.push_back(row);
      }
      std::vector<Row> found(length);
      found.resize(kernels.find_at_most(before, -1, found.data()));
      ASSERT_EQ(found, low);
      found.resize(length);
      found.resize(kernels.find_changed(before, after, found.data()));
      ASSERT_EQ(found, changed);
      ASSERT_EQ(kernels.hash(before), sim::plain_kernels.hash(before));
    }
  });
}

/// Bodies strewn over a square of cells.
struct Strewn {
  Strewn(Row count, Cell cells_a_side, Cell reach) {
    std::mt19937 random(count);
    const Cell line = cells_a_side + 2;
    std::vector<std::array<Cell, 3>> all(count);
    for (auto& [key, at_x, at_y] : all) {
      at_x = static_cast<Cell>(random() % (std::int64_t{cells_a_side} * reach));
      at_y = static_cast<Cell>(random() % (std::int64_t{cells_a_side} * reach));
      key = (at_y / reach + 1) * line + at_x / reach + 1;
    }
    std::ranges::sort(all);
    all.resize(count + sim::BodyGrid::padding, {INT32_MAX, 0, 0});
    for (const auto& [key, at_x, at_y] : all) {
      bodies.push_back({.key = static_cast<std::uint64_t>(key)});
      keys.push_back(key);
      x.push_back(at_x);
      y.push_back(at_y);
    }
    grid = {.count = count,
            .bodies = bodies.data(),
            .x = x.data(),
            .y = y.data(),
            .keys = keys.data(),
            .cells_a_line = static_cast<std::uint64_t>(line),
            .reach = reach};
  }

  [[nodiscard]] bool are_near(Row a, Row b) const {
    const std::int64_t dx = x[a] - x[b];
    const std::int64_t dy = y[a] - y[b];
    return dx * dx + dy * dy < grid.reach * grid.reach;
  }

  std::vector<sim::Body> bodies;
  std::vector<Cell> keys, x, y;
  sim::BodyGrid grid;
};

TEST(Kernels, EveryPairWithinReachIsFoundOnce) {
  for (const auto& [count, side, reach] :
       std::initializer_list<std::tuple<Row, Cell, Cell>>{{2, 1, 1000},
                                                          {70, 1, 2},
                                                          {300, 3, 1000},
                                                          {500, 40, 1000},
                                                          {400, 9, 16'000},
                                                          {400, 9, 9'000'000}}) {
    const Strewn strewn(count, side, reach);
    std::multiset<std::pair<Row, Row>> near;
    for (Row b = 0; b < count; ++b) {
      for (Row a = 0; a < b; ++a) {
        if (strewn.are_near(a, b)) near.emplace(a, b);
      }
    }
    on_every_target([&](const sim::Kernels& kernels) {
      std::multiset<std::pair<Row, Row>> found;
      const auto note = [&](std::span<const Row> earlier, std::span<const Row> later) {
        for (std::size_t i = 0; i < earlier.size(); ++i) found.emplace(earlier[i], later[i]);
      };
      const Row cut = strewn.grid.count / 3 + 1;
      kernels.find_pairs(strewn.grid, 0, cut, note);
      kernels.find_pairs(strewn.grid, cut, strewn.grid.count, note);
      EXPECT_TRUE(found == near) << strewn.grid.count << " bodies, reach " << strewn.grid.reach;
    });
  }
}

/// The push along one axis, as docs/units.md gives it, rounded away from zero.
std::int64_t push_along(std::int64_t offset, std::int64_t other_offset, std::int64_t touching) {
  const auto apart = static_cast<std::int64_t>(
      std::sqrt(static_cast<double>(offset * offset + other_offset * other_offset)));
  if (apart == 0 || apart >= touching) return 0;
  const std::int64_t size = (std::abs(offset) * (touching - apart) + 4 * apart - 1) / (4 * apart);
  return offset < 0 ? -size : size;
}

/// Gives the sums along x and y, and how many are on the body's very spot.
std::array<std::int64_t, 3> pushes_on(const Strewn& strewn, std::span<const Cell> radii,
                                      const sim::Neighbours& around, Row body) {
  std::array<std::int64_t, 3> sums{};
  for (const auto [first, last] : around) {
    for (Row other = first; other < last; ++other) {
      const std::int64_t dx = strewn.x[body] - strewn.x[other];
      const std::int64_t dy = strewn.y[body] - strewn.y[other];
      sums[0] += push_along(dx, dy, radii[body] + radii[other]);
      sums[1] += push_along(dy, dx, radii[body] + radii[other]);
      sums[2] += dx == 0 && dy == 0 ? 1 : 0;
    }
  }
  return sums;
}

TEST(Kernels, PushesAreSummedExactlyAtEverySizeOfBody) {
  for (const Cell reach : {2, 30, 1000, 4098, 16'000}) {
    Strewn strewn(400, 2, reach);
    std::vector<Cell> radii(strewn.x.size(), reach / 2);
    for (const bool are_alike : {true, false}) {
      for (std::size_t i = 0; !are_alike && i < radii.size(); ++i)
        radii[i] -= static_cast<Cell>(i * 37 % (reach / 3 + 1));
      strewn.grid.radii = are_alike ? nullptr : radii.data();
      const sim::Neighbours around{{{0, 3}, {3, 141}, {150, 400}}};
      on_every_target([&](const sim::Kernels& kernels) {
        if (&kernels == &sim::plain_kernels) return;
        const sim::Kernels::PushSummer sum_pushes = kernels.push_summer(strewn.grid);
        ASSERT_NE(sum_pushes, nullptr);
        for (Row body = 0; body < strewn.grid.count; ++body) {
          const auto expected = pushes_on(strewn, radii, around, body);
          const sim::PushSum sum =
              sum_pushes(strewn.grid, around, {{strewn.x[body]}, {strewn.y[body]}}, {radii[body]});
          ASSERT_EQ((std::array<std::int64_t, 3>{sum.x, sum.y, sum.on_the_spot}), expected)
              << "reach " << reach;
        }
      });
    }
  }
  EXPECT_EQ(vector_kernels().push_summer({.reach = 16'002}), nullptr);
}

}  // namespace
}  // namespace phalanx::machine
