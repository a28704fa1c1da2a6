#include <gtest/gtest.h>

#include "sim/play.hpp"

namespace phalanx::sim::testing {
namespace {

TEST(Groups, ThousandsArriveInTheirFormationOnOneCommand) {
  Play play(
      R"(spawn = [{ unit = "walker", team = 1, at = [0, 0], count = 2500, columns = 50, spacing = [2, 2] }]
[unit.walker]
move_speed = 30)");
  Command command{.kind = CommandKind::attack_move, .sender = Team{1}, .point = at(49, 149)};
  for (std::int32_t unit = 1; unit <= 2500; ++unit) command.units.push_back(UnitId{unit});
  EXPECT_EQ(play.send(command), Verdict::done);
  play.to(102);
  for (std::int32_t i = 0; i < 2500; ++i) ASSERT_EQ(play.position(i + 1), at(i % 50 * 2, 100 + i / 50 * 2));
  EXPECT_EQ(play.battle.tables().orders.rows(), 0U);
}

TEST(Queues, HoldOnlySoManyOrders) {
  Play play(R"(spawn = [{ unit = "walker", team = 1, at = [0, 0] }]
[unit.walker]
move_speed = 1)");
  const Command onward{.kind = CommandKind::move, .unit = UnitId{1}, .point = at(900, 0), .queue = true};
  for (std::int32_t i = 0; i <= limits::max_queued_orders; ++i) ASSERT_EQ(play.send(onward), Verdict::done);
  EXPECT_EQ(play.send(onward), Verdict::queue_full);
  EXPECT_EQ(play.send({.kind = CommandKind::apply, .unit = UnitId{1}, .queue = true}), Verdict::malformed);
}

}  // namespace
}  // namespace phalanx::sim::testing
