#include "content/loading.hpp"
#include "phalanx/content/survey.hpp"

namespace phalanx::content {
namespace {

class Check : public Loading {
 protected:
  static std::vector<std::string> checked(const std::vector<std::filesystem::path>& paths) {
    sim::Diagnostics diagnostics;
    check(survey(paths, diagnostics), sim::Registry(), diagnostics);
    return lines_of(diagnostics);
  }

  static void write_pack() {
    write("pack/rules/units.toml", "[unit.archer]\nattack = 1\non_hit = ['burn']\n[unit.knight]");
    write("pack/rules/effects.toml", "[effect.burn]\n[effect.idle]");
    for (const std::string unit : {"archer", "knight"}) {
      write("pack/" + unit + ".toml",
            "include = ['rules']\nticks = 1\nspawn = [{ unit = '" + unit + "', team = 1, at = [0, 0] }]");
    }
  }
};

TEST_F(Check, AScenarioIsNotBlamedForThePartsOfAPackThatItLeavesAlone) {
  write_pack();
  EXPECT_THAT(checked({"pack/knight.toml"}), IsEmpty());
}

TEST_F(Check, APackIsWarnedOfWhatNoneOfItsScenariosUses) {
  write_pack();
  EXPECT_THAT(checked({"pack"}),
              ElementsAre("pack/rules/effects.toml:2: warning: effect 'idle' is never used"));
}

TEST_F(Check, OneFileOfARulesFolderIsCheckedWithItsNeighbours) {
  write_pack();
  EXPECT_THAT(checked({"pack/rules/units.toml"}), IsEmpty());
}

TEST_F(Check, PacksSideBySideDoNotClash) {
  write("packs/a/rules/units.toml", "[unit.archer]");
  write("packs/b/rules/units.toml", "[unit.archer]");
  EXPECT_THAT(checked({"packs"}), IsEmpty());
}

TEST_F(Check, AFaultThatScenariosShareIsReportedOnce) {
  write_pack();
  write("pack/rules/effects.toml", "[effect.burn]\nstackng = 'stack'");
  EXPECT_THAT(checked({"pack"}), ElementsAre(StartsWith("pack/rules/effects.toml:2: error: unknown key")));
}

TEST_F(Check, AFileThatNoScenarioIncludesIsStillChecked) {
  write_pack();
  write("pack/stray.toml", "[unit.a]\nattak = 1");
  EXPECT_THAT(checked({"pack"}), Contains(StartsWith("pack/stray.toml:2: error:")));
}

TEST_F(Check, AnArmyThatAScenarioIncludesIsNoScenarioItself) {
  write("army.toml", "spawn = [{ unit = 'dummy', team = 2, at = [9, 0] }]");
  write_main("include = ['army.toml']");
  EXPECT_THAT(checked({"."}), IsEmpty());
}

TEST_F(Check, WhatCannotComeAboutIsReported) {
  write_main(
      "command = [{ tick = 11, unit = 1, stop = true }]\n"
      "expect = [{ tick = 12, unit = 1, hp = 1, x = 1 },\n{ tick = 10, unit = 2, hp = 1 },\n{ tick = 12, "
      "winner = 0 }]");
  EXPECT_THAT(checked({"main.toml"}),
              UnorderedElementsAre(StartsWith("main.toml:2: warning: this command is for tick 11"),
                                   StartsWith("main.toml:3: warning: this expectation is for tick 12"),
                                   StartsWith("main.toml:4: warning: this expectation names unit 2")));
}

}  // namespace
}  // namespace phalanx::content
