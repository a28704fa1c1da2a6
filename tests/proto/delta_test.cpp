#include "phalanx/proto/delta.hpp"

#include <gmock/gmock.h>
#include <google/protobuf/text_format.h>

#include <array>
#include <fstream>
#include <map>
#include <random>
#include <sstream>

namespace phalanx::proto {
namespace {

using ::testing::HasSubstr;
using Rows = std::vector<std::vector<sim::Cell>>;

sim::Table table_of(const std::string& name, std::size_t key_columns, std::size_t columns, const Rows& rows) {
  sim::Table table({name, key_columns, std::vector<sim::ColumnSchema>(columns)});
  table.resize(static_cast<sim::Row>(rows.size()));
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (std::size_t column = 0; column < columns; ++column) table.edit(column)[row] = rows[row][column];
  }
  return table;
}

sim::State example_before() { return {{table_of("units", 1, 3, {{1, 0, 100}, {2, 5, 100}, {3, 9, 100}})}}; }
sim::State example_after() { return {{table_of("units", 1, 3, {{1, 2, 100}, {3, 8, 90}, {4, 9, 100}})}}; }

v1::Delta delta_from_text(const std::string& text) {
  v1::Delta delta;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &delta)) << text;
  return delta;
}

/// Tables with keys of 1, 2 and 3 columns, that change at random.
class Drift {
 public:
  explicit Drift(std::uint32_t seed) : random_(seed) {}

  sim::State next() {
    sim::State state;
    for (std::size_t keys = 1; keys <= tables_.size(); ++keys) {
      Model& model = tables_[keys - 1];
      if (below(4) != 0) change(model, keys);
      Rows rows;
      for (const auto& [key, values] : model) {
        rows.push_back(key);
        rows.back().insert(rows.back().end(), values.begin(), values.end());
      }
      state.tables.push_back(table_of("table" + std::to_string(keys), keys, keys + 3, rows));
    }
    return state;
  }

  std::uint32_t below(std::size_t limit) { return static_cast<std::uint32_t>(random_() % limit); }

  sim::Cell any_cell() {
    const std::array<sim::Cell, 6> cells{0, 1, -1, INT32_MIN, INT32_MAX, static_cast<sim::Cell>(random_())};
    return cells[below(cells.size())];
  }

 private:
  using Model = std::map<std::vector<sim::Cell>, std::array<sim::Cell, 3>>;

  void change(Model& model, std::size_t keys) {
    const std::uint32_t one_in = 1U << below(9);
    std::erase_if(model, [&](const auto&) { return below(one_in) == 0; });
    for (auto& [key, values] : model) {
      if (below(3) == 0) values[below(3)] = any_cell();
    }
    if (below(2) == 0) {
      const sim::Cell from = below(2) == 0 ? 7 : 0;
      for (auto& [key, values] : model) values[1] = values[1] == from && below(9) != 0 ? 7 - from : values[1];
    }
    for (std::uint32_t left = below(2) * below(150); left > 0; --left) {
      std::vector<sim::Cell> key(keys);
      for (sim::Cell& cell : key) cell = any_cell();
      model[key] = {any_cell(), 7, 0};
    }
  }

  std::mt19937 random_;
  std::array<Model, 3> tables_;
};

TEST(Delta, RandomTablesComeBackFromTheirDeltasAndSnapshots) {
  for (std::uint32_t seed = 0; seed < 40; ++seed) {
    Drift drift(seed);
    sim::State replica = drift.next();
    DeltaEncoder encoder(replica);
    for (int tick = 0; tick < 25; ++tick) {
      const sim::State state = drift.next();
      const std::string bytes(encoder.advance(state));
      ASSERT_EQ(bytes, make_delta(replica, state).SerializeAsString());
      v1::Delta delta;
      ASSERT_TRUE(delta.ParseFromString(bytes));
      ASSERT_TRUE(apply_delta(delta, replica));
      ASSERT_TRUE(replica == state) << "seed " << seed << ", tick " << tick;
      ASSERT_TRUE(*read_snapshot(make_snapshot(state), state) == state);
    }
  }
}

TEST(Delta, TheManualsExampleIsWhatTheCodecGives) {
  const std::string snapshot = R"(tables {
  inserted: [-3]
  filled { places: [-3, 1, -2] amounts: [1, 1, 1, 5, 4, 100] }
})";
  const std::string delta = R"(tables {
  removed: [1]
  changed { places: [2, -1, 1] amounts: [2, -1, -10] }
  inserted: [2]
  filled { places: [-3] amounts: [4, 9, 100] }
})";
  EXPECT_EQ(make_snapshot(example_before()).DebugString(), delta_from_text(snapshot).DebugString());
  EXPECT_EQ(make_delta(example_before(), example_after()).DebugString(),
            delta_from_text(delta).DebugString());

  std::ostringstream manual;
  manual << std::ifstream(PHALANX_SOURCE_DIR "/docs/state.md").rdbuf();
  for (const std::string& text : {snapshot, delta, sim::hash_text(sim::hash(example_before())),
                                  sim::hash_text(sim::hash(example_after())),
                                  sim::hash_text(sim::hash_bytes({"\1\0\0\0\2\0\0\0\3\0\0\0", 12})),
                                  sim::hash_text(sim::hash_bytes(""))}) {
    EXPECT_NE(manual.str().find(text), std::string::npos) << text;
  }
}

TEST(Delta, WhatIsUnchangedOrConstantCostsNextToNothing) {
  Rows rows;
  for (sim::Cell id = 1; id <= 1000; ++id) rows.emplace_back(50, 400'000).front() = id;
  const sim::State state{{table_of("units", 1, 50, rows)}};
  EXPECT_EQ(make_delta(state, state).ByteSizeLong(), 0U);
  // A byte for each id; for each constant column, 2 of place and 3 of amount.
  EXPECT_LT(make_snapshot(state).ByteSizeLong(), 1000U + 49 * 5 + 24);
}

TEST(Delta, CellsThatGoFromOneValueToAnotherArePredictedAndTheExceptionsMended) {
  Rows before;
  for (sim::Cell id = 1; id <= 20; ++id) before.push_back({id, id % 2 == 1 ? 5 : 6});
  Rows after = before;
  for (auto& row : after) row[1] = row[1] == 5 && row[0] != 3 ? 20 : row[1];
  after.push_back({21, 5});
  sim::State replica{{table_of("effects", 1, 2, before)}};
  const sim::State now{{table_of("effects", 1, 2, after)}};
  const v1::Delta delta = make_delta(replica, now);
  EXPECT_EQ(delta.DebugString(), delta_from_text(R"(tables {
    predicted { column: 1 before: 5 after: 20 }
    changed { places: [22] amounts: [-15] }
    inserted: [20]
    filled { places: [-2] amounts: [21, 5] }
  })")
                                     .DebugString());
  ASSERT_TRUE(apply_delta(delta, replica));
  EXPECT_TRUE(replica == now);

  for (const char* wrong : {"predicted { column: 2 }", "predicted { column: 1 } predicted { column: 1 }"}) {
    const sim::Result<> applied =
        apply_delta(delta_from_text(std::string("tables {") + wrong + "}"), replica);
    ASSERT_FALSE(applied);
    EXPECT_THAT(applied.error().message, HasSubstr("predicts a column"));
  }
}

TEST(Delta, AReplicaWithAnyCellCorruptedStillTakesIt) {
  const v1::Delta delta = make_delta(example_before(), example_after());
  for (std::size_t column = 0; column < 3; ++column) {
    sim::State replica = example_before();
    replica.tables[0].edit(column)[0] = INT32_MAX;
    ASSERT_TRUE(apply_delta(delta, replica));
    EXPECT_EQ(sim::diff(replica, example_after()).size(), 1U);
  }
}

TEST(Delta, AMalformedOneIsNamedAndChangesNothing) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"tables { table: 1 }", "unknown or out of order"},
      {"tables { table: 4294967295 }", "unknown or out of order"},
      {"tables { removed: [0] } tables {}", "unknown or out of order"},
      {"tables { removed: [3] }", "not there"},
      {"tables { removed: [-2147483648, -2147483648] }", "not there"},
      {"tables { removed: [0] changed { places: [6] amounts: [1] } }", "changed cells"},
      {"tables { changed { places: [-2] amounts: [1] } }", "changed cells"},
      {"tables { changed { amounts: [1] } }", "changed cells"},
      {"tables { inserted: [4] }", "past the end"},
      {"tables { inserted: [-100000000] }", "more rows than it has keys"},
      {"tables { inserted: [3] filled { places: [3] amounts: [1] } }", "filled cells"},
      {"tables { filled { places: [0] amounts: [1] } }", "filled cells"},
  };
  for (const auto& [text, cause] : cases) {
    sim::State state = example_before();
    const auto applied = apply_delta(delta_from_text(text), state);
    ASSERT_FALSE(applied) << text;
    EXPECT_THAT(applied.error().message, HasSubstr(cause));
    EXPECT_TRUE(state == example_before()) << text;
  }
}

TEST(Delta, ScrambledBytesAreRefusedOrAddRowsInProportion) {
  Drift drift(1);
  int refused = 0;
  for (int round = 0; round < 1000; ++round) {
    const sim::State before = drift.next();
    std::string bytes = make_delta(before, drift.next()).SerializeAsString();
    if (bytes.empty()) continue;
    bytes[drift.below(bytes.size())] = static_cast<char>(drift.below(256));
    v1::Delta delta;
    if (!delta.ParseFromString(bytes)) continue;
    sim::State state = before;
    if (!apply_delta(delta, state)) {
      ++refused;
      ASSERT_TRUE(state == before);
    }
    for (std::size_t table = 0; table < state.tables.size(); ++table)
      ASSERT_LE(state.tables[table].rows(), before.tables[table].rows() + bytes.size());
  }
  EXPECT_GT(refused, 0);
}

TEST(Delta, ASnapshotPastTheCellLimitOrOutOfOrderIsRefused) {
  const sim::State state = example_before();
  EXPECT_TRUE(read_snapshot(make_snapshot(state), state, 9));
  EXPECT_THAT(read_snapshot(make_snapshot(state), state, 8).error().message, HasSubstr("the limit is 8"));
  const sim::State unsorted{{table_of("units", 1, 3, {{2, 0, 0}, {1, 0, 0}})}};
  EXPECT_THAT(read_snapshot(make_snapshot(unsorted), state).error().message, HasSubstr("key order"));
}

}  // namespace
}  // namespace phalanx::proto
