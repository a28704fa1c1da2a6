#include <gmock/gmock.h>

#include <set>
#include <string>

#include "phalanx/sample/player.hpp"
#include "support/fake_network.hpp"

namespace phalanx::testing {
namespace {

class Desyncs : public ::testing::TestWithParam<client::Mode> {};

INSTANTIATE_TEST_SUITE_P(, Desyncs, ::testing::Values(client::Mode::mirror, client::Mode::lockstep),
                         [](const auto& mode) { return mode.index == 0 ? "mirror" : "lockstep"; });

/// Flips a bit in a column's last cell, and notes how a diff ought to name that.
void flip_last_cell(sim::Table& table, std::size_t column, std::vector<sim::Difference>& expected) {
  ASSERT_GT(table.rows(), 0) << table.schema().name;
  const sim::ColumnSchema& schema = table.schema().columns[column];
  sim::Cell& cell = table.edit(column).back();
  expected.push_back(
      {table.schema().name, table.key(table.rows() - 1), schema.name, schema.type, cell ^ 1, cell});
  cell ^= 1;
}

/// Changes each column of the tables that are still `untried` and have rows in this battle.
void change_each_column(const content::Scenario& scenario, client::Mode mode, std::set<std::string>& untried,
                        sim::Tick first = {2}) {
  const sim::Battle offline = played_offline(scenario);
  std::vector<sim::Difference> expected;
  std::vector<client::Fault> faults;
  for (std::size_t table = 0; table < offline.state().tables.size(); ++table) {
    const sim::Table& last = offline.state().tables[table];
    if (last.rows() == 0 || untried.erase(last.schema().name) == 0) continue;
    for (std::size_t column = 0; column < last.columns(); ++column) {
      faults.push_back(
          {first + 2 * static_cast<std::int32_t>(faults.size()),
           [=, &expected](sim::State& state) { flip_last_cell(state.tables[table], column, expected); }});
    }
  }
  FakeNetwork network(scenario, {.wait_for_clients = 1}, {.snapshot_burst = 256});
  const FakeClient& watcher =
      network.join({.mode = mode, .registry = registry_with_wave(), .faults = faults});
  network.run_to_end();

  const auto desyncs = watcher.notices.all<client::Desync>();
  ASSERT_EQ(desyncs.size(), faults.size());
  for (std::size_t i = 0; i < faults.size(); ++i) {
    EXPECT_EQ(desyncs[i].tick, faults[i].tick);
    EXPECT_EQ(desyncs[i].differences, std::vector{expected[i]})
        << expected[i].table << "." << expected[i].column;
  }
  EXPECT_EQ(watcher.status().verified_ticks, offline.tick().count - std::ssize(faults));
  EXPECT_EQ(watcher.session->state(), offline.state());
}

TEST_P(Desyncs, AChangeToEachColumnOfEachTableIsCaughtOnItsTickAndNamed) {
  const content::Scenario most_tables = served_scenario("every-table");
  const sim::Battle battle(most_tables.rules, most_tables.setup);
  std::set<std::string> untried;
  for (const sim::Table& table : battle.state().tables) untried.insert(table.schema().name);
  // The first battle is too short for all of its columns, so the clock waits for a later one.
  untried.erase("clock");
  change_each_column(most_tables, GetParam(), untried);
  change_each_column(scenario_at("tests/client/things-to-come.toml"), GetParam(), untried);
  change_each_column(scenario_at("tests/client/remains.toml"), GetParam(), untried);
  untried.insert("clock");
  change_each_column(scenario_at("tests/tools/wasps.toml"), GetParam(), untried, sim::Tick{10});
  // No battle in real time has an order of initiative.
  content::Scenario initiative = scenario_at("tests/client/initiative.toml");
  initiative.setup.last_tick = {20};
  change_each_column(initiative, GetParam(), untried);
  EXPECT_THAT(untried, ::testing::IsEmpty());
}

TEST_P(Desyncs, TicksThatComeBeforeTheSnapshotAreVerifiedAfterIt) {
  FakeNetwork network(scenario_at("tests/bench/skirmish.toml"));
  network.is_worker_busy = true;
  const FakeClient& watcher = network.join(
      {.mode = GetParam(), .faults = {client::one_wrong_cell({1}), client::one_wrong_cell({2})}});
  network.run_to_end();
  EXPECT_TRUE(watcher.status().resyncing);
  EXPECT_EQ(watcher.status().tick.count, 1);

  network.is_worker_busy = false;
  network.settle();
  EXPECT_EQ(watcher.notices.ending(), "ended");
  EXPECT_EQ(watcher.status().desyncs, 2);
  EXPECT_EQ(watcher.status().verified_ticks, watcher.status().tick.count - 2);
  EXPECT_EQ(std::ssize(watcher.notices.all<client::Ticked>()), watcher.status().tick.count);
}

TEST_P(Desyncs, OneThatARestartOfTheServerInterruptsIsStillNamed) {
  const content::Scenario scenario = served_scenario("every-table");
  FakeNetwork network(scenario);
  network.is_worker_busy = true;
  const FakeClient& watcher = network.join(
      {.mode = GetParam(), .registry = registry_with_wave(), .faults = {client::one_wrong_cell({5})}});
  network.tick(9);
  ASSERT_TRUE(watcher.status().resyncing);
  network.restart();
  network.is_worker_busy = false;
  network.pass(std::chrono::milliseconds(100));
  network.run_to_end();
  EXPECT_EQ(watcher.status().reconnects, 1);
  EXPECT_EQ(watcher.notices.all<client::Desync>().at(0).differences.at(0).column, "base.hp");
  EXPECT_EQ(watcher.session->state(), played_offline(scenario).state());
}

TEST_P(Desyncs, OneOnTheJoiningTickOrTheLastIsMended) {
  FakeNetwork network(served_scenario("quiet"));
  const FakeClient& watcher = network.join(
      {.mode = GetParam(), .faults = {client::one_wrong_cell({0}), client::one_wrong_cell({60})}});
  network.run_to_end();
  EXPECT_EQ(watcher.status().desyncs, 2);
  EXPECT_EQ(watcher.status().verified_ticks, 59);
  EXPECT_EQ(watcher.notices.ending(), "ended");
}

TEST_P(Desyncs, ALostRowIsNamed) {
  FakeNetwork network(served_scenario("quiet"));
  const auto lose_unit_2 = [](sim::State& state) {
    for (sim::Table& table : state.tables) {
      if (table.schema().name == "units") table.resize(1);
    }
  };
  const FakeClient& watcher = network.join({.mode = GetParam(), .faults = {{{7}, lose_unit_2}}});
  network.run_to_end();
  const sim::Difference lost{"units", {2}, "id", sim::ColumnType::unit, std::nullopt, 2};
  EXPECT_EQ(watcher.notices.all<client::Desync>().at(0).differences, std::vector{lost});
}

TEST_P(Desyncs, AFaultThatChangesNothingIsNone) {
  FakeNetwork network(served_scenario("quiet"));
  const FakeClient& watcher =
      network.join({.mode = GetParam(), .faults = {{{7}, [](sim::State& /*state*/) {}}}});
  network.run_to_end();
  EXPECT_EQ(watcher.status().verified_ticks, 60);
}

TEST_P(Desyncs, AClientHoldsOnlySoManyBytesForASnapshotThatNeverComes) {
  FakeNetwork network(served_scenario("quiet"));
  network.is_worker_busy = true;
  const FakeClient& watcher =
      network.join({.mode = GetParam(), .faults = {client::one_wrong_cell({1})}, .max_held_bytes = 500});
  network.run_to_end();
  EXPECT_EQ(watcher.notices.ending(), "bad_data");
}

}  // namespace
}  // namespace phalanx::testing
