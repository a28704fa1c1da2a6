#include <gmock/gmock.h>

#include "sim/play.hpp"

namespace phalanx::sim::testing {
namespace {

using ::testing::ElementsAre;

State state_of_ids(const std::vector<Cell>& ids) {
  State state;
  Table& table = state.tables.emplace_back(TableSchema{"things", 1, {{"id"}, {"size"}}});
  table.resize(static_cast<Row>(ids.size()));
  std::ranges::copy(ids, table.column(0).begin());
  return state;
}

TEST(Table, ErasesAndInsertsRowsAnywhere) {
  State state = state_of_ids({1, 2, 3, 4, 5});
  Table& table = state.tables[0];
  table.erase(std::vector<Row>{0, 2, 4});
  EXPECT_THAT(table.column(0), ElementsAre(2, 4));
  table.insert(std::vector<Row>{0, 2, 3, 5});
  EXPECT_THAT(table.column(0), ElementsAre(0, 2, 0, 0, 4, 0));
}

TEST(Diff, NamesRowsThatOnlyOneSideHas) {
  EXPECT_THAT(diff(state_of_ids({1, 2, 4}), state_of_ids({2, 3, 4})),
              ElementsAre(Difference{"things", {1}, "id", ColumnType::integer, 1, std::nullopt},
                          Difference{"things", {3}, "id", ColumnType::integer, std::nullopt, 3}));
}

TEST(Diff, NamesADamagedKeyAsOneCell) {
  EXPECT_THAT(diff(state_of_ids({9, 2, 3}), state_of_ids({1, 2, 3})),
              ElementsAre(Difference{"things", {1}, "id", ColumnType::integer, 9, 1}));
}

TEST(Document, DecodesWhatWasEncodedAndNoPartOfIt) {
  const std::string bytes = scenario_from(R"(spawn = [{ unit = "a", team = 1, at = [0, 0] }]
[unit.a]
attack = 1.5
meta = { icon = "a.png", elite = true, sizes = [1, 2] })")
                                .rules->encoded;
  EXPECT_EQ(encode(*decode(bytes)), bytes);
  for (std::size_t size = 0; size < bytes.size(); ++size) EXPECT_FALSE(decode(bytes.substr(0, size))) << size;
  EXPECT_FALSE(decode(bytes + "x"));
}

}  // namespace
}  // namespace phalanx::sim::testing
