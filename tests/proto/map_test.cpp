#include <gmock/gmock.h>

#include <functional>
#include <limits>

#include "phalanx/proto/convert.hpp"
#include "phalanx/sim/limits.hpp"

namespace phalanx::proto {
namespace {

sim::Catalog catalog_with_map() {
  using sim::TerrainId;
  sim::Catalog catalog;
  catalog.effects.add({"soaked"});
  for (const char* name : {"floor", "wall", "mud"}) catalog.terrains.add({name});
  catalog.map = std::make_shared<const sim::TerrainMap>(sim::TerrainMap{
      {sim::GridShape::hex, sim::Movement::cells, 4, 3, 2, {1500}, {{-4000}, {250}}},
      {{"."}, {.symbol = "#", .blocks = 7}, {.symbol = "≈", .cost = {2500}, .effect = sim::EffectId{0}}},
      {TerrainId{0}, TerrainId{1}, TerrainId{2}, TerrainId{2}, TerrainId{0}, TerrainId{0}}});
  return catalog;
}

TEST(MapMessage, AMapComesBackWithItsTerrains) {
  const sim::Catalog catalog = catalog_with_map();
  v1::Catalog message;
  ASSERT_TRUE(message.ParseFromString(to_proto(catalog).SerializeAsString()));
  EXPECT_EQ(message.map().cells(), std::string("\0\1\2\2\0\0", 6));
  const sim::Catalog back = *from_proto(message);
  EXPECT_TRUE(*back.map == *catalog.map);
  EXPECT_EQ(back.terrains.find("mud"), 2);
}

TEST(MapMessage, AnOpenFieldHasNone) {
  const v1::Catalog message = to_proto(sim::Catalog{});
  EXPECT_FALSE(message.has_map());
  EXPECT_EQ(from_proto(message)->map, nullptr);
}

TEST(MapMessage, OneThatNoRulesCouldGiveIsRefusedWithTheCause) {
  using Map = v1::TerrainMap;
  constexpr std::int32_t most = std::numeric_limits<std::int32_t>::max();
  const std::vector<std::pair<std::function<void(Map&)>, const char*>> cases{
      {[](Map& map) { map.clear_grid(); }, "there is no grid 0"},
      {[](Map& map) { map.set_movement(static_cast<v1::Movement>(3)); }, "there is no movement 3"},
      {[](Map& map) { map.set_steps(6); }, "6 neighbours"},
      {[](Map& map) { map.set_width(0); }, "0 by 2 cells"},
      {[](Map& map) { map.set_height(-2); }, "3 by -2 cells"},
      {[](Map& map) { map.set_width(sim::limits::max_map_side + 1); }, "2049 by 2 cells"},
      {[](Map& map) { map.set_width(2); }, "it has 6 cells, and its size asks for 4"},
      {[](Map& map) { map.set_cell_size(0); }, "cell size is 0"},
      {[](Map& map) { map.set_cell_size(1001); }, "cell size is 1001"},
      {[](Map& map) { map.set_cell_size(most - 1); }, "cell size is 2147483646"},
      {[](Map& map) { map.set_origin_y(-most); }, "origin"},
      {[](Map& map) { map.mutable_terrains()->RemoveLast(); }, "2 terrains, and names for 3"},
      {[](Map& map) { map.mutable_terrains(2)->set_symbol("ab"); }, "terrain 2 has a symbol"},
      {[](Map& map) { map.mutable_terrains(0)->set_cost(0); }, "terrain 0 costs 0"},
      {[](Map& map) { map.mutable_terrains(2)->set_effect(1); }, "terrain 2 has effect 1"},
      {[](Map& map) { map.mutable_cells()->back() = '\xff'; }, "a cell has terrain 255"}};
  for (const auto& [damage, cause] : cases) {
    v1::Catalog message = to_proto(catalog_with_map());
    damage(*message.mutable_map());
    const auto read = from_proto(message);
    ASSERT_FALSE(read) << cause;
    EXPECT_THAT(read.error().message, ::testing::HasSubstr(cause));
  }
}

TEST(MapMessage, ItMayNotHaveMoreTerrainsThanASetHasBits) {
  v1::Catalog message = to_proto(catalog_with_map());
  while (std::cmp_less_equal(message.terrains_size(), sim::limits::max_terrains)) {
    ASSERT_TRUE(from_proto(message));
    message.add_terrains();
    message.mutable_map()->add_terrains()->set_cost(1000);
  }
  EXPECT_FALSE(from_proto(message));
}

}  // namespace
}  // namespace phalanx::proto
