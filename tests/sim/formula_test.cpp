#include <gmock/gmock.h>

#include "sim/play.hpp"

namespace phalanx::sim::testing {
namespace {

std::string adding(const std::string& formula, const std::string& every = "1 tick") {
  return R"(spawn = [{ unit = "a", team = 1, at = [0, 0], armor = 7, hp = 40, "сила" = 2 }]
[attribute."сила"]
[unit.a]
passives = ["probe"]
[effect.probe]
duration = "1000s"
components = [
  { kind = "modifier", attribute = "armor", add = 3 },
  { kind = "periodic", every = ")" +
         every + R"(", do = [{ attribute = "power", add = ")" + formula + R"(" }] },
])";
}

std::string result_of(const std::string& formula) {
  Play play(adding(formula));
  play.to(1);
  return play.value(1, "power");
}

std::string repeated(const std::string& text, std::size_t times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

TEST(Formula, GivesWhatArithmeticWould) {
  const std::vector<std::pair<std::string, std::string>> examples{
      {"1 + 2 * 3 - 4 / 8", "6.5"},
      {"10 - 3 - 2", "5"},
      {"-(1 + 2) * -2", "6"},
      {".5 + 0.25", "0.75"},
      {"10 / 3", "3.333"},
      {"-10 / 3", "-3.333"},
      {"1 / 0", "0"},
      {"0.001 * 0.999", "0"},
      {"(1 < 2) + (2 <= 2) + (3 > 4) + (4 >= 5) + (5 == 5) + (5 != 5)", "3"},
      {"2 and 3", "1"},
      {"0 or 5", "1"},
      {"1 or 1 and 0", "1"},
      {"not 1 > 2", "1"},
      {"not 0 and 0", "0"},
      {"if(0, 1, if(2, 3, 4))", "3"},
      {"min(3, 1, 2) + max(10, 20)", "21"},
      {"clamp(15, 0, 10) + clamp(-5, 1, 9)", "11"},
      {"abs(-2.5)", "2.5"},
      {"floor(2.9)", "2"},
      {"floor(-2.1)", "-3"},
      {"round(4.5)", "5"},
      {"round(-4.5)", "-5"},
      {"round(4.499)", "4"},
      {"chance(1) + chance(0) + chance(-1) + chance(7)", "2"},
      {"holder.armor * 100 + holder.base.armor", "1007"},
      {"source.hp + holder.сила", "42"},
      {"stacks + remaining", "1000.966"},
  };
  for (const auto& [formula, expected] : examples) EXPECT_EQ(result_of(formula), expected) << formula;
}

TEST(Formula, WorksIn64BitsAndSaturates) {
  EXPECT_EQ(result_of("2000000 * 2000000 / 2000000"), "2000000");
  EXPECT_EQ(result_of("2000000 * 2000000 * 2000000 * 2000000 + 1"), "2147483.647");
  EXPECT_EQ(result_of("round(floor(-2000000 * 2000000 * 2000000 - 1)) / 0.001"), "-2147483.647");
}

TEST(Formula, MayNestToItsLimitWithValuesWaitingOnEveryLevel) {
  constexpr std::size_t levels = limits::max_formula_depth - 1;
  EXPECT_EQ(result_of(repeated("max(0, 0 < 0 + 1 * ", levels) + "1" + repeated(")", levels)), "1");
}

TEST(Formula, ABadOneNamesItsFault) {
  const std::vector<std::pair<std::string, std::string>> examples{
      {"1 +", "expected a number, a name or '(' at the end"},
      {"(1", "expected ')' at the end"},
      {"1 2", "expected an operator before '2'"},
      {"holder.armour", "unknown attribute 'armour'; did you mean 'armor'?"},
      {"holdr.hp", "did you mean 'holder'?"},
      {"mx(1, 2)", "unknown function 'mx'; did you mean 'max'?"},
      {"holder.has(prob)", "unknown effect or tag 'prob'; did you mean 'probe'?"},
      {"amount", "unknown name 'amount'; did you mean 'event.amount'?"},
      {"hp", "did you mean 'holder.hp'?"},
      {"holder.atk", "did you mean 'attack'?"},
      {"self.hp", "did you mean 'holder'?"},
      {"defense * 2", "did you mean 'armor'? An attribute follows its unit"},
      {"sqrt(4)", "unknown function 'sqrt'; the choices are abs, chance, clamp,"},
      {"stacks > 1 && time > 1", "write 'and' for '&&'"},
      {"if(stacks || time, 1, 0)", "write 'or' for '||'"},
      {"!stacks", "write 'not' for '!'"},
      {"stacks ? 1 : 2", "write if(c, a, b)"},
      {"true", "write 1 for true"},
      {"1 < 2 < 3", "comparisons do not chain"},
      {"stacks = 1", "write '==' to compare"},
      {"2000001", "past the limit of 2000000"},
      {repeated("(", 100) + "1" + repeated(")", 100), "nested deeper than the limit of 32"},
      {repeated("-", 100) + "1", "nested deeper than the limit of 32"},
      {repeated("1+", 5000) + "1", "longer than the limit of 2000 bytes"},
  };
  for (const auto& [formula, fault] : examples) {
    EXPECT_THAT(complaints_about(adding(formula)),
                ::testing::AllOf(::testing::HasSubstr(".toml:9: error:"), ::testing::HasSubstr(fault)));
  }
}

TEST(Rules, WhatCanNeverWorkIsWarnedOf) {
  const std::string complaints = complaints_about(adding("chance(30)") + R"(
[unit.b]
passives = ["flash"]
[effect.flash]
duration = "instant"
until = "turn_end"
components = [{ kind = "shield", amount = 1 }, { kind = "trigger", on = "kill", cause = "attack", do = [] }])");
  for (const char* expected :
       {"30% is written 0.3", "has the instant effect 'flash'", "no trigger on apply or expire",
        "never comes without turns = true", "'cause' cannot go with the event 'kill'"}) {
    EXPECT_THAT(complaints, ::testing::HasSubstr(expected));
  }
}

TEST(Chance, ComesUpAsOftenAsItSays) {
  Play play(adding("chance(0.25)"));
  play.to(10'000);
  // Four standard deviations of 10,000 such rolls are 173.
  EXPECT_NEAR(std::stoi(play.value(1, "power")), 2500, 173);
}

TEST(Chance, TwoRollsInOneFormulaAreIndependent) {
  Play play(adding("chance(0.5) != chance(0.5)"));
  play.to(10'000);
  EXPECT_NEAR(std::stoi(play.value(1, "power")), 5000, 200);
}

TEST(Duration, RoundsToTheNearestTickAndToAtLeastOne) {
  const std::vector<std::pair<std::string, std::int32_t>> examples{
      {"1s", 30}, {"0.5 s", 15}, {"500ms", 15},  {"50ms", 2},   {"49ms", 1},
      {"1ms", 1}, {"1 tick", 1}, {"3 ticks", 3}, {"2 steps", 2}};
  for (const auto& [written, ticks] : examples) {
    EXPECT_EQ(Play(adding("1", written)).battle.tables().effects.next_pulse_tick[0].count, ticks) << written;
  }
}

TEST(Duration, ABadOneSaysWhatIsWanted) {
  EXPECT_THAT(complaints_about(adding("1", "4 sec")),
              ::testing::HasSubstr(R"(must be a duration such as "4s")"));
  EXPECT_THAT(complaints_about(adding("1", "1.5 ticks")), ::testing::HasSubstr("whole number"));
  EXPECT_THAT(complaints_about(adding("1", "1 turn")), ::testing::HasSubstr("needs turns = true"));
  EXPECT_THAT(complaints_about(adding("1", "99999999999999999999s")),
              ::testing::HasSubstr("at most 100000000 ticks"));
  EXPECT_THAT(complaints_about(adding("1", "instant")),
              ::testing::HasSubstr("neither instant nor permanent"));
}

}  // namespace
}  // namespace phalanx::sim::testing
