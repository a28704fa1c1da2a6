#include <gmock/gmock.h>

#include "client/script.hpp"
#include "phalanx/sample/picture.hpp"

namespace phalanx::testing {
namespace {

using ::testing::HasSubstr;

/// The picture of one tick, without its colours.
std::vector<std::string> picture_of(const std::string& scenario, std::int32_t tick, sample::Size size) {
  const Script script(scenario_at("tests/client/" + scenario));
  Puppet puppet;
  puppet.accept({script.welcome(), script.snapshot(tick)});
  std::vector<std::string> lines = sample::Picture().draw(puppet.session, size);
  for (std::string& line : lines) {
    for (std::size_t at = line.find('\x1b'); at != std::string::npos; at = line.find('\x1b', at))
      line.erase(at, line.find('m', at) + 1 - at);
  }
  return lines;
}

TEST(MapPicture, SquareCellsAreDrawnFromRowZeroDownAsTheyAreNow) {
  const std::vector<std::string> before = picture_of("keep.toml", 0, {40, 16});
  EXPECT_THAT(std::vector(before.begin() + 2, before.begin() + 7),
              ::testing::ElementsAre(
                  "│         0   1   2   3   4            │", "│       0 s1  ####.   .   .            │",
                  "│       1 .   ####.   ####++++         │", "│       2 .   ≈≈≈≈.   ####p2           │",
                  "╰─ # wall  + gate  ≈ mud  5 × 3 cells ─╯"));
  const std::vector<std::string> after = picture_of("keep.toml", 10, {40, 16});
  EXPECT_EQ(after.at(4), "│       1 .   ####.   ####.            │");
}

TEST(MapPicture, OddRowsOfHexesAreShiftedAndAWideSymbolGivesWayToAnInitial) {
  const std::vector<std::string> lines = picture_of("hexes.toml", 0, {40, 16});
  EXPECT_THAT(std::vector(lines.begin() + 3, lines.begin() + 6),
              ::testing::ElementsAre("│        0 ####.   ffff.               │",
                                     "│        1   k1  .   .   .             │",
                                     "│        2 .   ####.   p2              │"));
}

TEST(MapPicture, ItFitsAnyWindow) {
  for (const char* scenario : {"keep.toml", "hexes.toml"}) {
    for (const sample::Size size : {sample::Size{1, 1}, {3, 2}, {7, 60}, {10, 60}, {160, 4}})
      EXPECT_EQ(picture_of(scenario, 0, size).size(), size.rows);
  }
}

TEST(MapOrders, ACellStandsForItsCentre) {
  const sim::Catalog catalog = scenario_at("tests/client/keep.toml").rules->catalog;
  const auto typed = [&](const char* line) { return sample::parse_order(line, catalog); };
  EXPECT_EQ(std::get<sim::Command>(*typed("move 1 cell 4 1")).point, (sim::Point{{2000}, {12'000}}));
  EXPECT_EQ(std::get<sample::PlaceUnit>(*typed("place 1 cell 0 2")).at, (sim::Point{{-6000}, {14'000}}));
  EXPECT_THAT(typed("move 1 cell 5 0").error().message, HasSubstr("'5' is not a column from 0 to 4"));
  EXPECT_THAT(typed("move 1 cell 1").error().message, HasSubstr("a row is missing"));
  EXPECT_THAT(sample::parse_order("move 1 cell 0 0", {}).error().message, HasSubstr("has no map"));
}

}  // namespace
}  // namespace phalanx::testing
