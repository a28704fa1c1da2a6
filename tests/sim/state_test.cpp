#include <gmock/gmock.h>

#include "sim/play.hpp"
#include "sim/random_battle.hpp"

namespace phalanx::sim::testing {
namespace {

using ::testing::ElementsAre;

State state_of_ids(const std::vector<Cell>& ids) {
  State state;
  Table& table = state.tables.emplace_back(TableSchema{"things", 1, {{"id"}, {"size"}}});
  table.resize(static_cast<Row>(ids.size()));
  std::ranges::copy(ids, table.edit(0).begin());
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

/// Picks each position below `count` with a chance of one in `rarity`.
std::vector<Row> some_rows(Dice& dice, std::size_t count, std::int32_t rarity) {
  std::vector<Row> rows;
  for (Row row = 0; row < count; ++row) {
    if (dice.one_in(rarity)) rows.push_back(row);
  }
  return rows;
}

TEST(Table, FollowsAPlainListThroughAnyChangesAndNeverWronglyCallsAColumnEven) {
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    Dice dice(seed);
    std::vector<Cell> model(dice.between(0, 600), dice.between(0, 1));
    State state = state_of_ids(model);
    Table& table = state.tables[0];
    for (int round = 0; round < 8; ++round) {
      const std::vector<Cell> before = model;
      const std::uint64_t edition = table.edition(0);
      const std::vector<Row> leaving = some_rows(dice, model.size(), 1 << dice.between(0, 9));
      std::vector<Row> coming = some_rows(dice, model.size() - leaving.size() + 1, 1 << dice.between(1, 11));
      for (std::size_t i = leaving.size(); i-- > 0;) model.erase(model.begin() + leaving[i]);
      for (const Row row : coming) model.insert(model.begin() + row, 0);
      table.replace(leaving, coming, serial_executor);
      for (const Row row : dice.one_in(2) ? coming : some_rows(dice, model.size(), 300))
        table.set(0, row, model[row] = 1);

      const bool is_even = std::ranges::adjacent_find(model, std::not_equal_to()) == model.end();
      ASSERT_TRUE(std::ranges::equal(table.column(0), model)) << seed;
      ASSERT_TRUE(model == before || table.edition(0) > edition) << seed;
      ASSERT_TRUE(is_even || !table.is_even(0)) << seed;
      if (dice.one_in(3)) continue;
      table.survey();
      ASSERT_EQ(table.is_even(0), is_even) << seed;
    }
  }
}

TEST(Hash, ABattlesRememberedHashIsThatOfEveryCell) {
  for (std::uint64_t seed = 1; seed <= 40; ++seed) {
    const RandomBattle random(seed, RandomBattle::Armies::different);
    Play play(random.scenario(false));
    while (!play.battle.is_over()) {
      play.battle.step(random.commands(play.battle, false));
      if (play.battle.tick().count % 7 == 0) continue;
      ASSERT_EQ(play.battle.hash(), hash(play.battle.state())) << seed;
    }
  }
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
