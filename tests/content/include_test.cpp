#include <sys/stat.h>

#include "content/loading.hpp"
#include "phalanx/content/limits.hpp"

namespace phalanx::content {
namespace {

using Include = Loading;

TEST_F(Include, SplittingRulesOverFilesKeepsTheirHash) {
  write("pack/units/a.toml", "include = ['../../shared.toml']\n[unit.a]\non_hit = ['burn']");
  write("shared.toml", "[effect.burn]\nduration = '1s'");
  write("pack/readme.md", "not rules");
  write("pack/.hidden.toml", "not TOML");
  const std::uint64_t split = load("include = ['pack']").rules->hash;
  EXPECT_EQ(split, load("[effect.burn]\nduration = '1s'\n[unit.a]\non_hit = ['burn']").rules->hash);
}

TEST_F(Include, FoldersLoadInNameOrderAndZonesAddUp) {
  write("pack/b.toml", "zone = [{ name = 'third' }]");
  write("pack/a/z.toml", "zone = [{ name = 'second' }]");
  write("pack/B.toml", "zone = [{ name = 'first' }]");
  const Scenario scenario = load("include = ['pack']\nzone = [{ name = 'fourth' }]");
  std::vector<std::string> names;
  std::ranges::transform(scenario.rules->zones, std::back_inserter(names), &sim::ZoneDef::name);
  EXPECT_THAT(names, ElementsAre("first", "second", "third", "fourth"));
}

TEST_F(Include, AFileReachedTwiceLoadsOnce) {
  write("pack/a.toml", "[unit.a]");
  std::filesystem::create_symlink("pack/a.toml", "link.toml");
  std::filesystem::create_directory_symlink("..", "pack/up");
  EXPECT_THAT(messages("include = ['pack', './pack/a.toml', 'link.toml', '.']"), IsEmpty());
}

TEST_F(Include, ALoopIsShownWhole) {
  write("a.toml", "include = ['b.toml']");
  write("b.toml", "\ninclude = ['a.toml']");
  EXPECT_THAT(
      messages("include = ['a.toml']"),
      ElementsAre("b.toml:2: error: cannot include a.toml: it includes itself: a.toml -> b.toml -> a.toml"));
}

TEST_F(Include, DepthHasALimit) {
  for (std::size_t i = 0; i < limits::max_include_depth; ++i) {
    write(std::to_string(i) + ".toml", "include = ['" + std::to_string(i + 1) + ".toml']");
  }
  write("16.toml", "");
  EXPECT_THAT(messages("include = ['1.toml']"), IsEmpty());
  EXPECT_THAT(messages("include = ['0.toml']"), ElementsAre(HasSubstr("includes nest more than 16 deep")));
}

TEST_F(Include, TheCountOfFilesHasALimit) {
  for (std::size_t i = 1; i < limits::max_files; ++i) write("pack/" + std::to_string(i) + ".toml", "");
  EXPECT_THAT(messages("include = ['pack']"), IsEmpty());
  write("pack/a.toml", "");
  write("pack/b.toml", "");
  EXPECT_THAT(messages("include = ['pack']"), ElementsAre(HasSubstr("may have 1024 files")));
}

TEST_F(Include, AMissingFileGetsTheNearestName) {
  write("units.toml", "");
  EXPECT_THAT(messages("include = ['unit.toml']"),
              ElementsAre(AllOf(StartsWith("main.toml:2: error: cannot include unit.toml"),
                                HasSubstr("'units.toml'"))));
}

TEST_F(Include, APipeIsRefusedAndNotWaitedFor) {
  ASSERT_EQ(mkfifo("pipe.toml", 0600), 0);
  EXPECT_THAT(messages("include = ['pipe.toml']"), ElementsAre(HasSubstr("not a regular file")));
}

TEST_F(Include, ADefinitionGivenTwiceNamesBothPlaces) {
  write("a.toml", "\n\n[effect.burn]");
  EXPECT_THAT(messages("include = ['a.toml']\n\n\n[effect.burn]"),
              ElementsAre("main.toml:5: error: effect 'burn' is already defined at a.toml:3"));
}

TEST_F(Include, OnlyAFileThatIncludesAnotherOverridesItsSettings) {
  write("a.toml", "[rules]\ntick_rate = 10\nturns = true");
  write("b.toml", "[rules]\ntick_rate = 20");
  EXPECT_THAT(messages("include = ['a.toml', 'b.toml']"),
              ElementsAre(StartsWith("b.toml:2: error: 'tick_rate' is already set at a.toml:2")));
  const Scenario scenario = load("include = ['a.toml', 'b.toml']\n[rules]\ntick_rate = 60");
  EXPECT_EQ(scenario.rules->catalog.tick_rate, 60);
  EXPECT_TRUE(scenario.rules->catalog.turns);
}

TEST_F(Include, AnIncludedScenarioComesFirstAndLosesNothing) {
  write("base.toml",
        "seed = 5\nticks = 99\nspawn = [{ unit = 'dummy', team = 2, at = [9, 0] }]\n"
        "command = [{ tick = 1, unit = 1, stop = true }]\nexpect = [{ tick = 1, unit = 1, x = 9 }]");
  const Scenario scenario = load("include = ['base.toml']");
  EXPECT_EQ(scenario.setup.seed, 5);
  EXPECT_EQ(scenario.setup.last_tick.count, 10);
  ASSERT_EQ(scenario.setup.spawns.size(), 2);
  EXPECT_EQ(scenario.setup.spawns[0].team, sim::Team{2});
  EXPECT_EQ(scenario.script.size(), 1);
  EXPECT_EQ(scenario.expectations.size(), 1);
}

TEST_F(Include, AScenarioInAnIncludedFolderIsLeftOutWithAWarning) {
  write("pack/duel.toml", "spawn = [{ unit = 'dummy', team = 2, at = [9, 0] }]");
  EXPECT_THAT(messages("include = ['pack']"),
              ElementsAre(StartsWith("main.toml:2: warning: the scenario pack/duel.toml is left out")));
  EXPECT_EQ(load("include = ['pack']").setup.spawns.size(), 1);
}

}  // namespace
}  // namespace phalanx::content
