#include "content/loading.hpp"

namespace phalanx::content {
namespace {

class Script : public Loading {
 protected:
  /// What the expectations say of the battle once it has run to each one's tick.
  static std::vector<std::string> unmet(const std::string& text) {
    const Scenario scenario = load(text);
    sim::Battle battle(scenario.rules, scenario.setup);
    std::vector<std::string> reasons;
    for (const Expectation& expectation : scenario.expectations) {
      while (battle.tick() < expectation.tick && !battle.is_over())
        battle.step(scenario.commands_at(battle.tick() + 1));
      if (const auto why = why_unmet(expectation, battle, scenario.may_summon)) reasons.push_back(*why);
    }
    return reasons;
  }
};

TEST_F(Script, CommandsGoByTickAndThenByFileOrder) {
  const Scenario scenario = load(
      "command = [{ tick = 3, unit = 1, move = [1.5, -2] }, { tick = 1, unit = 1, attack = 2 },"
      "           { tick = 3, unit = 1, stop = true }]");
  const sim::UnitId unit{1};
  using sim::Command;
  using enum sim::CommandKind;
  EXPECT_THAT(scenario.commands_at({1}),
              ElementsAre(Command{.kind = attack, .unit = unit, .target = sim::UnitId{2}}));
  EXPECT_THAT(scenario.commands_at({2}), IsEmpty());
  EXPECT_THAT(scenario.commands_at({3}),
              ElementsAre(Command{.kind = move, .unit = unit, .point = {{1500}, {-2000}}},
                          Command{.kind = stop, .unit = unit}));
}

TEST_F(Script, ACommandThatMakesNoSenseIsAnError) {
  for (const auto& [keys, complaint] : std::vector<std::pair<std::string, std::string>>{
           {"tick = 1, unit = 1", "needs one of"},
           {"tick = 1, unit = 1, stop = true, attack = 1", "only one of"},
           {"tick = 0, unit = 1, stop = true", "'tick' must be from 1"},
           {"tick = 1, stop = true", "needs 'unit'"},
           {"tick = 1, unit = 1, stop = false", "can only be true"},
           {"tick = 1, unit = 1, stop = true, target = 1", "'target' goes only with"},
           {"tick = 1, unit = 1, stop = true, at = [1, 1]", "'at' goes only with"},
           {"tick = 1, unit = 1, command = 'dig'", "unknown command 'dig'"}}) {
    EXPECT_THAT(messages("command = [{ " + keys + " }]"),
                ElementsAre(AllOf(StartsWith("main.toml:2: error:"), HasSubstr(complaint))));
  }
}

TEST_F(Script, AnExpectationMustExpectSomething) {
  EXPECT_THAT(messages("expect = [{ tick = 1, unit = 1 }]"), ElementsAre(HasSubstr("expects nothing")));
  EXPECT_THAT(messages("expect = [{ tick = 1, unit = 1, armour = 1 }]"), ElementsAre(HasSubstr("'armor'")));
}

TEST_F(Script, EveryKindOfExpectationCanFailAndShowsBothValues) {
  const std::string reasons = ::testing::PrintToString(unmet(
      "command = [{ tick = 1, unit = 1, apply = 'ward' }]\n"
      "expect = [{ tick = 1, unit = 1, hp = 99.999, x = 1, y = -1, shield = 4, dealt = 1, alive = false, "
      "effects = [], uids = [2], blocked = ['act'], stacks = { ward = 2 } }]\n"
      "[effect.ward]\nduration = '1s'\n"
      "components = [{ kind = 'shield', amount = 5 }, { kind = 'control', blocks = ['item', 'move'] }]"));
  for (const char* reason :
       {"hp = 99.999, but it is 100", "x = 1, but it is 0", "y = -1, but it is 0", "shield = 4, but it is 5",
        "dealt = 1, but it is 0", "alive = false, but it is true", "effects = [], but it is ['ward']",
        "uids = [2], but it is [1]", "blocked = ['act'], but it is ['move', 'item']",
        "stacks.ward = 2, but it is 1"}) {
    EXPECT_THAT(reasons, HasSubstr(std::string("tick 1, unit 1: expected ") + reason));
  }
}

TEST_F(Script, SidesFormsCorpsesAndAbilitiesCanBeExpected) {
  const std::string reasons = ::testing::PrintToString(unmet(R"(
command = [{ tick = 1, unit = 1, cast = 'b' }]
expect = [
  { tick = 4, unit = 1, team = 2, type = 'dummy', summoner = 2, corpse = true, casting = false },
  { tick = 4, unit = 1, charges = { b = 3, c = 1 }, cooldowns = { b = 2, c = 1, d = 0 } },
]
[[spawn]]
unit = 'mage'
team = 1
at = [5, 0]
[unit.mage]
abilities = ['b', 'c']
[ability]
b = { cast_time = '1s', cooldown = '2s', charges = 3, recharge = '5s' }
c = { auto = false }
d = {})"));
  for (const char* reason :
       {"team = 2, but it is 1", "type = 'dummy', but it is 'mage'", "summoner = 2, but it is 0",
        "corpse = true, but it is false", "casting = false, but it is true", "charges.b = 3, but it is 2",
        "charges.c = 1, but that ability has no 'charges'", "cooldowns.b = 2, but it is 1.9",
        "cooldowns.c = 1, but it is 0", "cooldowns.d = 0, but the unit has no such ability"}) {
    EXPECT_THAT(reasons, HasSubstr(std::string("tick 4, unit 1: expected ") + reason));
  }
  EXPECT_THAT(messages("expect = [{ tick = 1, unit = 1, type = 'dumy' }]"),
              ElementsAre(HasSubstr("'dummy'")));
  EXPECT_THAT(messages("expect = [{ tick = 1, unit = 1, charges = { b = 1 } }]"),
              ElementsAre(HasSubstr("unknown ability 'b'")));
}

TEST_F(Script, AnAttributeWinsOverAKeyOfItsName) {
  for (const std::string name : {"type", "summoner", "corpse", "casting", "charges", "cooldowns"}) {
    const std::string attribute = "attribute." + name + ".default = 7.5\n";
    const std::string expect = "expect = [{ tick = 1, unit = 1, " + name + " = 7 }]";
    EXPECT_THAT(unmet(attribute + expect),
                ElementsAre("tick 1, unit 1: expected " + name + " = 7, but it is 7.5"));
  }
}

TEST_F(Script, AnExpectationWithNothingToCompareFailsAndSaysWhy) {
  EXPECT_THAT(unmet("expect = [{ tick = 11, unit = 1, hp = 100 }]"),
              ElementsAre(HasSubstr("ended on tick 10")));
  EXPECT_THAT(unmet("expect = [{ tick = 0, unit = 2, alive = false }]"),
              ElementsAre(HasSubstr("no such unit")));
  EXPECT_THAT(unmet("command = [{ tick = 1, unit = 1, apply = 'doom' }]\n"
                    "expect = [{ tick = 1, unit = 1, alive = false, dealt = 100, effects = [] }]\n"
                    "[effect.doom]\nduration = 'instant'\n"
                    "components = [{ kind = 'trigger', on = 'apply', do = [{ damage = 100 }] }]"),
              ElementsAre(HasSubstr("expected effects = [], but the unit has died")));
}

TEST_F(Script, ANumberMayBeExpectedWithinBoundsThatIncludeTheirEnds) {
  const auto warded = [](const std::string& values) {
    return unmet("command = [{ tick = 1, unit = 1, apply = 'ward' }]\nexpect = [{ tick = 1, unit = 1, " +
                 values + " }]\n[effect.ward]\ncomponents = [{ kind = 'shield', amount = 5 }]");
  };
  EXPECT_THAT(
      warded("hp = { min = 100 }, x = { max = 0 }, y = { min = -0.5, max = 0.5 }, dealt = { max = 1 }, "
             "shield = { min = 5, max = 5 }, stacks = { ward = { min = 1 } }, uids = [{ max = 3 }]"),
      IsEmpty());
  EXPECT_THAT(warded("hp = { min = 1, max = 99.999 }, shield = { min = 5.001 }, uids = [1, { min = 0 }], "
                     "stacks = { ward = { max = 0 } }"),
              ElementsAre("tick 1, unit 1: expected hp = { min = 1, max = 99.999 }, but it is 100",
                          "tick 1, unit 1: expected shield = { min = 5.001 }, but it is 5",
                          "tick 1, unit 1: expected uids = [1, { min = 0 }], but it is [1]",
                          "tick 1, unit 1: expected stacks.ward = { max = 0 }, but it is 1"));
}

TEST_F(Script, AnExpectationThatMakesNoSenseIsAnError) {
  for (const auto& [keys, complaint] : std::vector<std::pair<std::string, std::string>>{
           {"unit = 1, hp = {}", "need 'min', 'max' or both"},
           {"unit = 1, hp = { min = 2, max = 1.5 }", "'min' is 2, which is above 'max', 1.5"},
           {"unit = 1, hp = { mni = 2 }", "unknown key 'mni' in the bounds of 'hp'"},
           {"unit = 1, hp = { min = 2, max = 'x' }", "'max' must be a number"},
           {"unit = 1, dealt = 9223372036854775807", "must be from"},
           {"unit = 1, winner = 1", "with no 'unit'"},
           {"hp = 1", "needs 'unit'"},
           {"winner = 1.5", "whole number"},
           {"ending = 'won'", "victory"}}) {
    EXPECT_THAT(messages("expect = [{ tick = 1, " + keys + " }]"),
                ElementsAre(AllOf(StartsWith("main.toml:2: error:"), HasSubstr(complaint))));
  }
}

TEST_F(Script, DamageDealtMayBeExpectedPastTheRangeOfAnAttribute) {
  EXPECT_THAT(unmet("expect = [{ tick = 1, unit = 1, dealt = 5000000000.5 },"
                    "          { tick = 1, unit = 1, dealt = { max = 5000000000 } }]"),
              ElementsAre("tick 1, unit 1: expected dealt = 5000000000.5, but it is 0"));
}

TEST_F(Script, AnOutcomeHoldsFromTheTickOnWhichTheBattleEnds) {
  EXPECT_THAT(
      unmet("expect = [{ tick = 9, ending = 'running' }, { tick = 10, winner = 0, ending = 'time_up' },"
            "          { tick = 99, winner = { max = 1 }, ending = 'time_up' }]"),
      IsEmpty());
  EXPECT_THAT(unmet("expect = [{ tick = 9, winner = 0, ending = 'time_up' },"
                    "          { tick = 10, winner = 1, ending = 'running' }]"),
              ElementsAre("tick 9: expected winner = 0, but the battle is still running",
                          "tick 9: expected ending = 'time_up', but it is 'running'",
                          "tick 10: expected winner = 1, but it is 0",
                          "tick 10: expected ending = 'running', but it is 'time_up'"));
}

TEST_F(Script, AnAttributeCalledWinnerIsMeantOnlyBesideAUnit) {
  EXPECT_THAT(
      unmet("expect = [{ tick = 1, unit = 1, winner = 7.5 }, { tick = 5, winner = 1, ending = 'victory' }]\n"
            "[attribute.winner]\ndefault = 7.5\n[rules]\nvictory = 'time > 0.1'"),
      IsEmpty());
}

}  // namespace
}  // namespace phalanx::content
