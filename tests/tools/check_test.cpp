#include "tools/program.hpp"

namespace phalanx::tools {
namespace {

using CheckCommand = WithProgram;
using TestCommand = WithProgram;

TEST_F(CheckCommand, TheShippedPacksHaveNoErrorAndNoWarning) {
  const Finished check = phalanx("check --strict " + in_source("content/packs"));
  EXPECT_EQ(check.exit, 0) << check.err;
}

TEST_F(CheckCommand, ErrorsOfEveryFileComeAtOnceAndExitWithTwo) {
  write_duel("a.toml", "sed = 1");
  write_duel("b.toml", "seed = = 1");
  const Finished check = phalanx("check . missing.toml --json");
  EXPECT_EQ(check.exit, 2);
  EXPECT_THAT(check.err, AllOf(HasSubstr("a.toml:2: error"), HasSubstr("b.toml:2: error"),
                               HasSubstr("missing.toml: error")));
  EXPECT_EQ(check.json()["errors"], 3);
  EXPECT_EQ(check.json()["diagnostics"][0]["line"], 2);
}

TEST_F(CheckCommand, AWarningFailsOnlyAStrictCheck) {
  write_duel("a.toml", "[effect.idle]");
  EXPECT_EQ(phalanx("check a.toml").exit, 0);
  const Finished strict = phalanx("check a.toml --strict");
  EXPECT_EQ(strict.exit, 1);
  EXPECT_EQ(strict.err, "a.toml:2: warning: effect 'idle' is never used\n");
}

TEST_F(CheckCommand, NamesCannotDriveTheTerminal) {
  write_duel("a\x1B[2J.toml", R"("\u001B[2J\u009B" = 1)");
  EXPECT_THAT(phalanx("check .").err,
              AllOf(HasSubstr("a\\x1b[2J.toml"), Not(HasSubstr("\x1B")), Not(HasSubstr("\u009B"))));
}

TEST_F(TestCommand, AWrongExpectationShowsFileLineAndBothValues) {
  write_duel("right.toml", "expect = [{ tick = 1, unit = 2, hp = 50 }]");
  write_duel("wrong.toml", "expect = [{ tick = 1, unit = 2, hp = 49.5 }]");
  EXPECT_EQ(phalanx("test right.toml").exit, 0);
  const Finished test = phalanx("test .");
  EXPECT_EQ(test.exit, 1);
  EXPECT_THAT(test.out, AllOf(HasSubstr("wrong.toml:2: tick 1, unit 2: expected hp = 49.5, but it is 50"),
                              HasSubstr("1 passed, 1 failed")));
  EXPECT_EQ(phalanx("test . --json").json()["failures"][0]["line"], 2);
}

TEST_F(TestCommand, NothingToTestIsNotAPass) {
  EXPECT_EQ(phalanx("test .").exit, 2);
  write_duel("a.toml");
  const Finished test = phalanx("test .");
  EXPECT_EQ(test.exit, 2);
  EXPECT_THAT(test.err, HasSubstr("nothing to test"));
}

TEST_F(TestCommand, ABrokenScenarioIsNotPassedOver) {
  write_duel("a.toml", "expect = [{ tick = 1, unit = 2, hp = 50 }]");
  write("b.toml", "expect = [");
  EXPECT_EQ(phalanx("test .").exit, 2);
}

}  // namespace
}  // namespace phalanx::tools
