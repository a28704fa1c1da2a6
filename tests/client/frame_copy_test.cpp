#include <gtest/gtest.h>

#include <algorithm>
#include <map>

#include "client/script.hpp"
#include "phalanx/client/game.hpp"

namespace phalanx::testing {
namespace {

/// A game whose server is a script.
class ScriptedGame {
 public:
  explicit ScriptedGame(const Script& script, client::Options options = {}) : game(std::move(options), {}) {
    game.poll({});
    EXPECT_EQ(game.session().take_request(), client::Request::connect);
    game.session().connected();
    hear({script.welcome(), script.snapshot(0)});
  }

  void hear(const ServerMessages& messages) {
    game.session().receive(stream_of(messages));
    game.poll({});
  }

  client::Game game;
};

void expect_frame_of_tick(const client::Frame& frame, const Script& script, std::int32_t tick) {
  client::Frame whole;
  whole.assign({tick}, script.state(tick));
  ASSERT_EQ(frame.tick().count, tick);
  ASSERT_TRUE(frame.state() == whole.state()) << tick;
  ASSERT_TRUE(std::ranges::equal(frame.units(), whole.units())) << tick;
  ASSERT_TRUE(std::ranges::equal(frame.effects(), whole.effects())) << tick;
}

void expect_whole_frames(const char* scenario, std::int32_t ticks, const client::Options& options) {
  SCOPED_TRACE(scenario);
  const Script script(scenario_at(scenario));
  ScriptedGame played(script, options);
  for (std::int32_t tick = 1; tick <= ticks && !::testing::Test::HasFailure(); ++tick) {
    const client::Frame kept = played.game.current();
    played.hear({script.tick(tick)});
    if (played.game.session().status().resyncing) played.hear({script.snapshot(tick)});
    expect_frame_of_tick(played.game.current(), script, tick);
    expect_frame_of_tick(played.game.previous(), script, tick - 1);
    expect_frame_of_tick(kept, script, tick - 1);
  }
}

TEST(FrameCopy, BothFramesAreWholeOnEveryTickThroughDeathsSummonsFogAndFaults) {
  // A fault that changes nothing still has a lockstep client rebuild its battle, and no notice says so.
  client::Options options{.faults = {client::one_wrong_cell({9}), client::one_wrong_cell({50})}};
  for (const std::int32_t tick : {2, 3, 13, 27, 28}) options.faults.push_back({{tick}, [](sim::State&) {}});
  expect_whole_frames("tests/client/dusk.toml", 60, options);
  for (const client::Mode mode : {client::Mode::mirror, client::Mode::lockstep}) {
    options.mode = mode;
    expect_whole_frames("tests/client/coven.toml", 300, options);
    expect_whole_frames("tests/bench/skirmish.toml", 600, options);
  }
}

using CellCounts = std::map<std::string, std::size_t>;

/// Marks every cell of the older frame, which the next tick is copied into, and counts for each column of
/// `units` the marks that the tick writes over. The frame is of no use afterwards.
CellCounts cells_copied_on(std::int32_t tick, client::Mode mode) {
  constexpr sim::Cell mark = -123'456'789;
  static const Script script(scenario_at("tests/client/parade.toml"));
  ScriptedGame played(script, {.mode = mode});
  for (std::int32_t earlier = 1; earlier < tick; ++earlier) played.hear({script.tick(earlier)});
  const sim::Table& older = *played.game.previous().state().find("units");
  for (std::size_t column = 0; column < older.columns(); ++column)
    std::fill_n(const_cast<sim::Cell*>(older.column(column).data()), older.rows(), mark);

  played.hear({script.tick(tick)});
  EXPECT_EQ(played.game.current().tick().count, tick);
  const sim::Table& units = *played.game.current().state().find("units");
  CellCounts copied;
  for (std::size_t column = 0; column < units.columns(); ++column) {
    const std::size_t cells = units.rows() - std::ranges::count(units.column(column), mark);
    if (cells > 0) copied[units.schema().columns[column].name] = cells;
  }
  return copied;
}

TEST(FrameCopy, AMirrorsTickCopiesOnlyTheColumnsThatItChanged) {
  EXPECT_EQ(cells_copied_on(5, client::Mode::mirror), CellCounts{});
  EXPECT_EQ(cells_copied_on(10, client::Mode::mirror), (CellCounts{{"base.hp", 200}, {"last_hurt_by", 200}}));
}

TEST(FrameCopy, ALockstepTickAlsoCopiesThePositionsWhichTheSimulationAlwaysWrites) {
  EXPECT_EQ(cells_copied_on(5, client::Mode::lockstep), (CellCounts{{"x", 200}, {"y", 200}}));
}

TEST(FrameCopy, ADeathCopiesNoColumnThatIsTheSameForEveryUnit) {
  for (const client::Mode mode : {client::Mode::mirror, client::Mode::lockstep}) {
    const CellCounts copied = cells_copied_on(20, mode);
    EXPECT_EQ(copied.at("id"), 199U);
    EXPECT_FALSE(copied.contains("value.max_hp"));
  }
}

}  // namespace
}  // namespace phalanx::testing
