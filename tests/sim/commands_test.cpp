#include <gtest/gtest.h>

#include "sim/play.hpp"

namespace phalanx::sim::testing {
namespace {

const std::string two_sides = R"(
spawn = [
  { unit = "hero", team = 1, at = [0, 0] },
  { unit = "post", team = 2, at = [3, 0] },
  { unit = "post", team = 2, at = [0, 40] },
  { unit = "post", team = 1, at = [-3, 0] },
]
[unit.post]
[unit.hero]
attack = 10
move_speed = 30
max_mana = 10
max_ap = 3
abilities = ["bolt", "costly"]
items = ["ring", "tonic"]
[ability.bolt]
target = "nearest_enemy"
range = 5
cooldown = "1s"
auto = false
[ability.costly]
mana = 11
[ability.unlearned]
[item.ring]
equip = "glow"
[item.tonic]
consume = "glow"
[effect.glow]
)";

constexpr Team blue{1};
constexpr Team red{2};
constexpr UnitId hero{1};

TEST(Commands, AnIllegalOneIsRefusedWithItsReasonAndChangesNothing) {
  using enum CommandKind;
  const std::vector<std::pair<Command, Verdict>> examples{
      {{move, red, hero}, Verdict::not_your_unit},
      {{move, blue, UnitId{99}}, Verdict::no_such_unit},
      {{move, blue, UnitId{-1}}, Verdict::no_such_unit},
      {{move, blue, UnitId{4}}, Verdict::cannot_move},
      {{.kind = move, .sender = blue, .unit = hero, .point = {Fixed::highest(), {}}}, Verdict::malformed},
      {{CommandKind{77}, blue, hero}, Verdict::malformed},
      {{apply, blue, hero}, Verdict::not_for_players},
      {{attack, blue, hero, UnitId{4}}, Verdict::wrong_target},
      {{attack, blue, hero, UnitId{99}}, Verdict::no_target},
      {{attack, blue, UnitId{4}, UnitId{2}}, Verdict::cannot_attack},
      {{cast, blue, hero, UnitId{3}, 0}, Verdict::out_of_range},
      {{cast, blue, hero, UnitId{4}, 0}, Verdict::wrong_target},
      {{cast, blue, hero, UnitId::none, 1}, Verdict::not_enough_mana},
      {{cast, blue, hero, UnitId::none, 2}, Verdict::no_such_ability},
      {{cast, blue, hero, UnitId::none, 3}, Verdict::malformed},
      {{consume, blue, hero, UnitId::none, 0}, Verdict::wrong_item},
      {{unequip, blue, hero, UnitId::none, 0}, Verdict::not_equipped},
      {{drop, blue, UnitId{4}, UnitId::none, 0}, Verdict::no_such_item},
      {{custom, blue, hero}, Verdict::malformed},
      {{end_turn, blue}, Verdict::not_turn_based},
  };
  Play untouched(two_sides);
  untouched.to(1);
  for (const auto& [command, verdict] : examples) {
    Play play(two_sides);
    EXPECT_EQ(verdict_names[index(play.send(command))], verdict_names[index(verdict)]);
    EXPECT_EQ(play.battle.hash(), untouched.battle.hash()) << verdict_names[index(verdict)];
  }
}

TEST(Commands, AMoveOverridesFightingUntilTheUnitArrives) {
  Play play(two_sides);
  EXPECT_EQ(play.send({.kind = CommandKind::move, .sender = blue, .unit = hero, .point = at(3, -4)}),
            Verdict::done);
  play.to(5);
  EXPECT_EQ(play.position(1), at(3, -4));
  EXPECT_EQ(play.value(2, "hp"), "100");
  play.to(9);
  EXPECT_EQ(play.value(2, "hp"), "90");
}

TEST(Commands, AnAttackPursuesItsTargetPastNearerOnesAndOutOfSight) {
  Play play(two_sides);
  play.send({CommandKind::attack, blue, hero, UnitId{3}});
  play.to(40);
  EXPECT_EQ(play.value(2, "hp"), "100");
  EXPECT_EQ(play.value(3, "hp"), "90");
}

TEST(Commands, AStoppedUnitStandsAndFightsOnlyWhatIsInRange) {
  Play play(two_sides);
  play.send({CommandKind::stop, blue, hero});
  play.to(10);
  EXPECT_EQ(play.position(1), at(0, 0));
  play.send({.kind = CommandKind::move, .sender = blue, .unit = hero, .point = at(3, 0)});
  play.to(12);
  play.send({CommandKind::stop, blue, hero});
  EXPECT_EQ(play.position(1), at(2, 0));
  EXPECT_EQ(play.value(2, "hp"), "90");
}

TEST(Commands, InTurnsEachPaysFromWhatTheEarlierOnesLeft) {
  Play play(two_sides + "[rules]\nturns = true\n");
  const Command strike{CommandKind::attack, blue, hero, UnitId{2}};
  const std::vector<Command> commands{
      strike,
      {.kind = CommandKind::move, .sender = blue, .unit = hero, .point = at(2, 0)},
      strike,
      strike,
      {CommandKind::end_turn, red},
      {CommandKind::end_turn, blue}};
  using enum Verdict;
  EXPECT_EQ(play.battle.step(commands).verdicts,
            (std::vector{out_of_range, done, done, not_enough_ap, not_your_turn, done}));
  EXPECT_EQ(play.value(1, "ap"), "0");
  EXPECT_EQ(play.value(2, "hp"), "90");
  EXPECT_EQ(play.send(strike), not_your_turn);
}

}  // namespace
}  // namespace phalanx::sim::testing
