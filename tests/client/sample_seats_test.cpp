#include <gmock/gmock.h>

#include <array>
#include <numeric>

#include "phalanx/sample/picture.hpp"
#include "support/fake_network.hpp"

namespace phalanx::testing {
namespace {

using sim::CommandKind;
using sim::UnitId;
using ::testing::HasSubstr;

sim::Result<sample::Order> typed_by_owner(const std::string& line) {
  return sample::parse_order(line, served_scenario("every-table").rules->catalog,
                             std::array{UnitId{4}, UnitId{8}});
}

std::string picture_of(const FakeClient& player) {
  const std::vector<std::string> lines = sample::Picture().draw(*player.session, {});
  return std::accumulate(lines.begin(), lines.end(), std::string());
}

TEST(Orders, GroupsQueuesAndAttackMovesCanBeTyped) {
  EXPECT_EQ(std::get<sim::Command>(*typed_by_owner("queue attack_move 1,5-7 2 -3")),
            (sim::Command{.kind = CommandKind::attack_move,
                          .point = {{2000}, {-3000}},
                          .units = {UnitId{1}, UnitId{5}, UnitId{6}, UnitId{7}},
                          .queue = true}));
  EXPECT_EQ(std::get<sim::Command>(*typed_by_owner("stop all")),
            (sim::Command{.kind = CommandKind::stop, .units = {UnitId{4}, UnitId{8}}}));
  const auto say = std::get<sample::Say>(*typed_by_owner("say_all  \"good\"  game"));
  EXPECT_EQ(say.text, "\"good\"  game");
  EXPECT_TRUE(say.to_all);
}

TEST(Orders, AMistakeInAGroupOrAQueueIsNamed) {
  EXPECT_THAT(typed_by_owner("stop 1,,2").error().message, HasSubstr("'' is not a unit's number"));
  EXPECT_THAT(typed_by_owner("stop 5-2").error().message, HasSubstr("'2' is not a unit's number from 5"));
  EXPECT_THAT(typed_by_owner("stop 1-999999999").error().message, HasSubstr("at most 65536 units"));
  EXPECT_THAT(typed_by_owner("queue end_turn").error().message, HasSubstr("'end_turn' cannot be queued"));
  EXPECT_THAT(typed_by_owner("say").error().message, HasSubstr("the text is missing"));
  EXPECT_THAT(sample::parse_order("stop all", {}).error().message, HasSubstr("you have no units"));
}

TEST(Picture, ItShowsTheSeatsAndTheUnitWhoseTurnItIs) {
  FakeNetwork network(scenario_at("tests/client/initiative.toml"));
  EXPECT_THAT(picture_of(network.join()), HasSubstr("your turn: knight 1"));
  const std::string second = picture_of(network.join());
  EXPECT_THAT(second, HasSubstr("knight 1's turn"));
  EXPECT_THAT(second, HasSubstr("s1 player · s2 you"));
  EXPECT_THAT(second, HasSubstr("s3 computer"));
}

}  // namespace
}  // namespace phalanx::testing
