#include "content/loading.hpp"
#include "phalanx/content/blueprint.hpp"
#include "phalanx/content/survey.hpp"

namespace phalanx::content {
namespace {

class Extends : public Loading {
 protected:
  static void expect_same(const std::string& bases, const std::string& heirs,
                          const std::string& written_out) {
    EXPECT_EQ(load(bases + "\n" + heirs).rules->hash, load(bases + "\n" + written_out).rules->hash) << heirs;
  }

  static std::vector<std::string> checked(const std::string& text) {
    write_main(text);
    sim::Diagnostics diagnostics;
    const std::vector<std::filesystem::path> paths{"main.toml"};
    check(survey(paths, diagnostics), sim::Registry(), diagnostics);
    return lines_of(diagnostics);
  }

  static std::optional<Scenario> patched(const std::string& rules, const std::string& file,
                                         sim::Diagnostics& diagnostics) {
    Blueprint blueprint = blueprint_of(load(rules));
    if (const std::optional<sim::Node> patch = load_patch(file, diagnostics))
      apply_patch(blueprint.rules, *patch);
    return build(blueprint, sim::Registry(), diagnostics);
  }

  static std::uint64_t patched_hash(const std::string& rules, const std::string& file) {
    sim::Diagnostics diagnostics;
    const std::optional<Scenario> scenario = patched(rules, file, diagnostics);
    EXPECT_THAT(lines_of(diagnostics), IsEmpty());
    return scenario ? scenario->rules->hash : 0;
  }
};

TEST_F(Extends, TablesMergeAndOtherValuesReplace) {
  expect_same(
      "[unit.z]\nattack = 1\narmor = 2\ntags = ['x', 'y']\ntarget.within = 3\nmeta = { a = { b = 1, c = 2 } "
      "}",
      "[unit.a]\nextends = 'b'\ntarget = {}\n[unit.b]\nextends = 'z'\narmor = 5\ntags = ['w']\nmeta.a.c = 3",
      "[unit.a]\nattack = 1\narmor = 5\ntags = ['w']\ntarget = {}\nmeta.a = { b = 1, c = 3 }\n"
      "[unit.b]\nattack = 1\narmor = 5\ntags = ['w']\ntarget.within = 3\nmeta.a = { b = 1, c = 3 }");
}

TEST_F(Extends, EveryKindOfDefinitionTakesIt) {
  for (const auto& [kind, keys] :
       std::vector<std::pair<std::string, std::string>>{{"attribute", "max = 5"},
                                                        {"damage", "formula = 'amount'"},
                                                        {"effect", "duration = '1s'"},
                                                        {"ability", "mana = 3"},
                                                        {"item", "slot = 'hand'"},
                                                        {"selector", "within = 2"},
                                                        {"terrain", "cost = 2"},
                                                        {"conduct", "guard = 'home'"}}) {
    const std::string base = std::string("[").append(kind).append(".a]\n").append(keys);
    const std::string heading = "[" + kind + ".b]\n";
    expect_same(base, heading + "extends = 'a'", heading + keys);
  }
}

TEST_F(Extends, WhatTellsDefinitionsApartIsNotInherited) {
  expect_same("[effect.a]\nid = 1\nmeta.id = 2\n[terrain.a]\nsymbol = '~'",
              "[effect.b]\nextends = 'a'\n[terrain.b]\nextends = 'a'",
              "[effect.b]\nmeta.id = 2\n[terrain.b]");
  write("t.csv", "BuffName,Enhance,Duration,Repeat,BuffWorkFunction\na,HP:1,1,0,0");
  EXPECT_THAT(load("include = ['t.csv']\n[effect.b]\nextends = 'a'").rules->catalog.effects.names(),
              ElementsAre("b", "a"));
}

TEST_F(Extends, TablesAndTomlExtendEachOther) {
  write("t.csv", "unit,extends,armor\n2,1,5");
  EXPECT_EQ(load("include = ['t.csv']\n[unit.1]\nattack = 1\n[unit.3]\nextends = '2'").rules->hash,
            load("[unit.1]\nattack = 1\n[unit.2]\nattack = 1\narmor = 5\n[unit.3]\nattack = 1\narmor = 5")
                .rules->hash);
}

TEST_F(Extends, AnAttributeOfThatNameKeepsItsMeaning) {
  expect_same("[attribute.extends]\n[aliases]\nextends = 'attack'\n[unit.a]\nextends = 4",
              "[unit.b]\nextends = 'a'", "[unit.b]\nextends = 4");
}

TEST_F(Extends, ABaseThatCannotBeFollowedIsOneError) {
  EXPECT_THAT(
      messages("[unit.a]\nextends = 'dumy'\n[unit.b]\nextends = 'a'"),
      ElementsAre("main.toml:3: error: 'extends' names the unknown unit 'dumy'; did you mean 'dummy'?"));
  EXPECT_THAT(messages("[unit.a]\nextends = 'b'\n[unit.b]\nextends = 'c'\n[unit.c]\nextends = 'b'"),
              ElementsAre("main.toml:5: error: 'extends' goes in a loop: 'b' -> 'c' -> 'b'"));
  EXPECT_THAT(messages("[item.a]\nextends = 'a'"), ElementsAre(HasSubstr("loop: 'a' -> 'a'")));
  EXPECT_THAT(messages("[unit.a]\nextends = ['dummy']"),
              ElementsAre(HasSubstr("must be the name of one unit")));
  EXPECT_THAT(messages("[terrain.a]\nextends = 'wall'"), ElementsAre(HasSubstr("only built in")));
}

TEST_F(Extends, AFaultInAnInheritedKeyIsReportedOnceWhereItIsWritten) {
  const std::string heirs = "[effect.a]\nextends = 'z'\n[effect.b]\nextends = 'a'\n";
  EXPECT_THAT(messages("[effect.z]\nduraton = '1s'\nticks = 3\n" + heirs),
              ElementsAre(StartsWith("main.toml:3: error: unknown key 'duraton' in effect 'z'"),
                          AllOf(StartsWith("main.toml:4: error"), HasSubstr("at the top of the file"))));
  EXPECT_THAT(messages("[effect.z]\nmax_instances = 2\nstacking = 'independent'\n[effect.a]\nextends = 'z'\n"
                       "stacking = 'none'\n[effect.b]\nextends = 'a'"),
              ElementsAre(AllOf(StartsWith("main.toml:3: error: 'max_instances'"),
                                HasSubstr("(inherited by effect 'a')"))));
}

TEST_F(Extends, CheckJudgesABaseByItsHeirs) {
  const std::string rules =
      "[effect.hit]\nduration = '1s'\ncomponents = [{ kind = 'shield', amount = 1 "
      "}]\n[ability.base]\ncooldown = '1s'\n"
      "[ability.a]\nextends = 'base'\neffects = ['hit']\n[unit.spare]\n";
  EXPECT_THAT(checked(rules + "abilities = ['a']"), ElementsAre(HasSubstr("unit 'spare' is never used")));
  EXPECT_THAT(checked(rules + "abilities = ['a', 'base']"), Contains(HasSubstr("'base' has no 'effects'")));
  EXPECT_THAT(checked(rules), Contains(HasSubstr("ability 'a' is never used")));
}

TEST_F(Extends, ALongChainLoadsAndTooManyCopiesAreRefused) {
  std::string chain;
  for (int link = 0; link < 9000; ++link)
    chain += "[item.i" + std::to_string(link) + "]\nextends = 'i" + std::to_string(link + 1) + "'\n";
  EXPECT_EQ(load(chain + "[item.i9000]\nslot = 'hand'").rules->items.front().slot, 0);
  EXPECT_THAT(messages(chain + "[item.i9000]\nmeta.text = '" + std::string(100'000, 'x') + "'"),
              ElementsAre(HasSubstr("passes the limit of 1000000 values")));
}

TEST_F(Extends, APatchExtendsTheRulesThatItChanges) {
  write("p.toml",
        "[effect.a]\nextends = 'a'\nduration = '2s'\n[effect.c]\nextends = 'a'\n[unit.b]\nextends = 'a'");
  EXPECT_EQ(
      patched_hash("[effect.a]\nid = 1\ntags = ['x']\n[unit.a]\narmor = 1", "p.toml"),
      load("[effect.a]\nid = 1\ntags = ['x']\nduration = '2s'\n[effect.c]\ntags = ['x']\nduration = '2s'\n"
           "[unit.a]\narmor = 1\n[unit.b]\narmor = 1")
          .rules->hash);
  write("p.csv", "unit,extends,hunger,on_hit\na,a,5,x\nb,a,6,");
  const std::string rules = "[attribute.hunger]\n[effect.x]\n[unit.a]\narmor = 1\n";
  EXPECT_EQ(patched_hash(rules, "p.csv"),
            load(rules + "hunger = 5\non_hit = ['x']\n[unit.b]\narmor = 1\nhunger = 6\non_hit = ['x']")
                .rules->hash);
}

TEST_F(Extends, APatchIsToldOfAnUnknownBase) {
  write("p.toml", "[unit.b]\nextends = 'dumy'");
  sim::Diagnostics diagnostics;
  EXPECT_FALSE(patched("", "p.toml", diagnostics).has_value());
  EXPECT_THAT(lines_of(diagnostics),
              ElementsAre("p.toml:2: error: 'extends' names the unknown unit 'dumy'; did you mean 'dummy'?"));
}

}  // namespace
}  // namespace phalanx::content
