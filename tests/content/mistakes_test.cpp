#include "content/loading.hpp"
#include "phalanx/content/survey.hpp"

namespace phalanx::content {
namespace {

/// A mistake, a part of its warning, and the same content put right.
struct Mistake {
  std::string wrong;
  std::string warning;
  std::vector<std::string> mended;
};

class Mistakes : public Loading {
 protected:
  static std::vector<std::string> said_of(const std::filesystem::path& path) {
    sim::Diagnostics diagnostics;
    check(survey({&path, 1}, diagnostics), sim::Registry(), diagnostics);
    std::vector<std::string> said;
    for (const sim::Diagnostic& diagnostic : diagnostics.all()) {
      if (!diagnostic.message.ends_with("is never used")) said.push_back(diagnostic.message);
    }
    return said;
  }

  /// The text goes on from the heading of a unit that is spawned.
  static std::vector<std::string> said_of_unit(const std::string& text) {
    write("main.toml", "ticks = 100\nspawn = [{ unit = 'a', team = 1, at = [0, 0] }]\n[unit.a]\n" + text + R"(
[effect.pain]
duration = 'instant'
components = [{ kind = 'trigger', on = 'apply', do = [{ damage = 5 }] }]
[effect.slow]
duration = '1s'
components = [{ kind = 'modifier', attribute = 'move_speed', percent = -30 }]
[effect.ward]
duration = '1s'
components = [{ kind = 'shield', amount = 5 }])");
    return said_of("main.toml");
  }

  /// Each of the mistake's texts takes the place of the `@` in `frame`.
  static void expect_named(const std::string& frame, const Mistake& mistake) {
    const auto filled = [&](const std::string& text) {
      return std::string(frame).replace(frame.find('@'), 1, text);
    };
    EXPECT_THAT(said_of_unit(filled(mistake.wrong)), ElementsAre(HasSubstr(mistake.warning)))
        << filled(mistake.wrong);
    for (const std::string& text : mistake.mended)
      EXPECT_THAT(said_of_unit(filled(text)), IsEmpty()) << filled(text);
  }

  static std::string passive(const std::string& component) {
    return "passives = ['p']\n[effect.p]\ncomponents = [{ " + component + " }]\n";
  }
};

TEST_F(Mistakes, EachSampleGetsTheWordThatBeginsIt) {
  int samples = 0;
  for (const auto& file : std::filesystem::directory_iterator(PHALANX_SOURCE_DIR "/tests/content/mistakes")) {
    const std::string text = read(file.path());
    EXPECT_THAT(said_of(file.path()), ElementsAre(HasSubstr(text.substr(2, text.find(':') - 2)))) << file;
    ++samples;
  }
  EXPECT_GT(samples, 0);
}

TEST_F(Mistakes, ACostMustBeWithinWhatTheUnitCanEverHave) {
  const std::string frame = "abilities = ['b']\n@\n[ability.b]\nmana = 50\neffects = ['ward']";
  const std::string modifier = "max_mana = 40\n" + passive("kind = 'modifier', attribute = 'max_mana', @");
  expect_named(
      frame,
      {"max_mana = 49", "'max_mana' is less", {"max_mana = 50", "[attribute.max_mana]\ndefault = 50"}});
  expect_named(std::string(frame).replace(frame.find('@'), 1, modifier),
               {"add = 9",
                "'max_mana' is less",
                {"add = 10", "percent = 25", "multiply = 2", "add = 'holder.power'"}});
  expect_named(frame,
               {"max_mana = 50\nmana = 0",
                "nothing gives it more",
                {"max_mana = 50\nmana = 0\nmana_regen = 1",
                 "max_mana = 50\nmana = 0\n" +
                     passive("kind = 'periodic', every = '1s', do = [{ attribute = 'mana', add = 1 }]")}});
  expect_named("abilities = ['b']\n@\n[ability.b]\nap = 2\neffects = ['ward']\n[rules]\nturns = true",
               {"max_ap = 1", "'max_ap' is less", {"max_ap = 2\nap = 0"}});
}

TEST_F(Mistakes, WhatActsInOneScenarioIsNotBlamedForAnother) {
  write("pack/rules/a.toml",
        "[unit.a]\nabilities = ['b']\n[ability.b]\nmana = 5\neffects = ['c']\n[effect.c]");
  write("pack/poor.toml", "include = ['rules']\nspawn = [{ unit = 'a', team = 1, at = [0, 0] }]");
  write("pack/rich.toml",
        "include = ['rules']\nspawn = [{ unit = 'a', team = 1, at = [0, 0], max_mana = 5 }]");
  EXPECT_THAT(said_of("pack/poor.toml"), ElementsAre(HasSubstr("can never cast")));
  EXPECT_THAT(said_of("pack"), IsEmpty());
}

TEST_F(Mistakes, AUnitIsToldOfKeysThatItCannotUse) {
  for (const char* keys : {"on_hit = ['slow']", "projectile_speed = 5", "range = 6"})
    expect_named(std::string("@\n") + keys, {"", "never attacks", {"attack = 1"}});
  expect_named("@\n" + passive("kind = 'trigger', on = 'after_attack', do = [{ heal = 1 }]"),
               {"", "waits for an attack", {"attack = 1"}});
  expect_named("@\n" + passive("kind = 'trigger', on = 'cast', do = [{ heal = 1 }]") + "[ability.b]",
               {"", "waits for a cast", {"abilities = ['b']"}});
  expect_named("keep_distance = 3\n@", {"", "no 'move_speed'", {"move_speed = 1"}});
  expect_named("keep_distance = 3\nmove_speed = 1\nattack = 1\n@", {"", "above the 'range'", {"range = 3"}});
  expect_named("mana_regen = 1\n@", {"", "no 'max_mana'", {"max_mana = 1"}});
  expect_named("hp = 500\n@", {"", "'max_hp'", {"max_hp = 500"}});
  expect_named("attack = 1\n@\n[rules]\nturns = true",
               {"", "'max_ap' is below", {"max_ap = 1", "attack_ap = 0"}});
  expect_named("abilities = ['b', 'c']\n[ability.c]\neffects = ['ward']\n[ability.b]\neffects = ['ward']\n@",
               {"", "never casts 'c'", {"cooldown = '1s'", "auto = false"}});
}

TEST_F(Mistakes, ASelectorWithWhichEachOfACrowdLooksAtEverybodyIsNamed) {
  const auto said_of_crowd = [&](int count, const std::string& ability, const std::string& selector) {
    write(
        "main.toml",
        "spawn = [{ unit = 'a', team = 1, at = [0, 0], count = " + std::to_string(count) +
            " }]\n[unit.a]\nabilities = ['b']\n[ability.b]\ndo = [{ damage = 'count(s)', to = 'other' }]\n" +
            ability + "\n[selector.s]\n" + selector);
    return said_of("main.toml");
  };
  const std::string own = "target = { score = 'it.hp - holder.hp' }";
  EXPECT_THAT(said_of_crowd(1000, own, "if = 'it.hp < holder.hp'"),
              UnorderedElementsAre(HasSubstr("ability 'b' has no 'range'"),
                                   HasSubstr("selector 's' has no 'within'")));
  EXPECT_THAT(said_of_crowd(999, own, "if = 'it.hp < holder.hp'"), IsEmpty());
  EXPECT_THAT(said_of_crowd(1000, own + "\nrange = 5", "if = 'it.hp < holder.hp'\nwithin = 5"), IsEmpty());
  EXPECT_THAT(said_of_crowd(1000, "target = { score = 'it.hp' }", "if = 'it.hp < 5'"), IsEmpty());
}

TEST_F(Mistakes, GearThatNoCommandCanEquipIsNamed) {
  const std::string army =
      "\nspawn = [{ unit = 'a', team = 1, at = [0, 0], items = ['bow'] }]\n[unit.a]\n[item.bow]\nequip = "
      "'e'\n[effect.e]";
  write("main.toml", "player_commands = []" + army);
  EXPECT_THAT(said_of("main.toml"), ElementsAre(HasSubstr("'equipped'")));
  write("main.toml", "player_commands = []\ncommand = [{ tick = 1, unit = 1, equip = 'bow' }]" + army);
  EXPECT_THAT(said_of("main.toml"), IsEmpty());
}

TEST_F(Mistakes, GearThatIsWornFromBirthCountsEachCopyAndRaisesNoApply) {
  const std::string ring = "\n[item.ring]\nequip = 'r'\n[effect.r]\ncomponents = ";
  expect_named("abilities = ['b']\nequipped = ['ring'@]\n[ability.b]\nmana = 20\neffects = ['ward']" + ring +
                   "[{ kind = 'modifier', attribute = 'max_mana', add = 10 }]",
               {"", "'max_mana' is less", {", 'ring'"}});
  expect_named("@ = ['ring']" + ring + "[{ kind = 'trigger', on = 'apply', do = [{ heal = 1 }] }]",
               {"equipped", "raises no 'apply'", {"items"}});
}

TEST_F(Mistakes, AMissNeedsAnEvadeAndACounterNeedsItsTarget) {
  expect_named("attack = 1\n" + passive("kind = 'trigger', on = 'miss', do = [{ heal = 1 }]") + "@",
               {"", "no evade", {"[effect.e]\ncomponents = [{ kind = 'evade', if = 'chance(0.5)' }]"}});
  expect_named(passive("kind = 'evade', if = 'chance(0.5)', do = [{ damage = 3@ }]"),
               {"", "harms its own holder", {", to = 'other'"}});
}

TEST_F(Mistakes, AComponentNeedsItsEventAndTimeToAct) {
  expect_named(passive("kind = 'trigger', on = 'apply', do = [{ heal = 1 }]") + "@",
               {"", "raises no 'apply'", {"[ability.b]\neffects = ['p']"}});
  expect_named(
      passive("kind = 'trigger', on = 'expire', do = [{ heal = 1 }]") + "@",
      {"", "never raises 'expire'", {"duration = '1s'", "until = 'healed'", "[[zone]]\neffect = 'p'"}});
  expect_named(passive("kind = 'periodic_heal', every = '2s', per_second = 1") + "@",
               {"duration = '59 ticks'",
                "before its first pulse",
                {"duration = '2s'", "duration = '1s'\nrefresh = 'extend'"}});
  expect_named(passive("kind = 'segmented_damage', total = 4") + "@",
               {"duration = '45 ticks'", "last segments", {"duration = '46 ticks'", ""}});
  expect_named(passive("kind = 'trigger', on = '@', do = [{ heal = 1 }]"), {"death", "'dying'", {"dying"}});
  expect_named("[effect.e]\nuntil = 'cast'\n@", {"", "no ability", {"[ability.b]\neffects = ['e']"}});
  expect_named(
      "[effect.e]\nduration = '@'\ncomponents = [{ kind = 'shield', amount = 1 },"
      "{ kind = 'trigger', on = 'apply', do = [{ heal = 1 }] }]",
      {"instant", "this shield does nothing", {"1s"}});
}

TEST_F(Mistakes, ABrokenNeedsAShield) {
  const std::string rules =
      "[effect.e]\ncomponents = [{ kind = 'trigger', on = 'broken', do = [{ heal = 1 }] }]\n";
  write("main.toml", rules);
  EXPECT_THAT(said_of("main.toml"), ElementsAre("'broken' never comes, since these rules have no shield"));
  write("main.toml", rules + "[effect.s]\ncomponents = [{ kind = 'shield', amount = 1 }]");
  EXPECT_THAT(said_of("main.toml"), IsEmpty());
}

TEST_F(Mistakes, AttackAndLifestealNeedAWayToHurt) {
  const std::string caster = "abilities = ['b']\n[ability.b]\ntarget = 'nearest_enemy'\neffects = ['pain']";
  expect_named("attack = 5\n@",
               {"attack_speed = 0", "'attack' is for attacks", {"", "attack_speed = 0\n" + caster}});
  expect_named("lifesteal = 0.5\n@", {"", "'lifesteal' is for attacks", {"attack = 1", caster}});
}

TEST_F(Mistakes, WhatNoCommandCanCastOrConsumeIsNamed) {
  for (const auto& [verb, rules] : std::vector<std::pair<std::string, std::string>>{
           {"cast", "abilities = ['b']\n[ability.b]\nauto = false\neffects = ['e']"},
           {"consume", "items = ['b']\n[item.b]\nconsume = 'e'"}}) {
    const std::string army =
        "\nspawn = [{ unit = 'a', team = 1, at = [0, 0] }]\n[effect.e]\n[unit.a]\n" + rules;
    write("main.toml", "player_commands = []" + army);
    EXPECT_THAT(said_of("main.toml"), ElementsAre(HasSubstr("no command can " + verb)));
    for (const std::string& way :
         {"player_commands = ['" + verb + "']",
          "player_commands = []\ncommand = [{ tick = 1, unit = 1, " + verb + " = 'b' }]"}) {
      write("main.toml", way + army);
      EXPECT_THAT(said_of("main.toml"), IsEmpty()) << way;
    }
  }
}

TEST_F(Mistakes, AThresholdMustBeWithinTheStacksThatTheEffectCanHave) {
  const std::string effect =
      "[effect.e]\ncomponents = [{ kind = 'trigger', on = 'apply', do = [{ damage = 1 }], if = ";
  for (const char* condition : {"stacks>=4", "stacks > 3", "chance(0.5) and stacks == 4"}) {
    expect_named(effect + "'@' }]\nstacking = 'stack'\nmax_stacks = 3",
                 {condition,
                  "needs 4 stacks",
                  {"stacks >= 3", "stacks > 2", "stacks >= 4 - 1", "not stacks >= 4",
                   "stacks >= 4 and holder.hp > 1 or chance(0.5)",
                   "not (holder.hp > 1 and stacks >= 4 and holder.hp < 9)"}});
  }
  expect_named(effect + "'stacks >= 3' }]\n@", {"", "never has more than 1", {"stacking = 'stack'"}});
}

TEST_F(Mistakes, PotencyAndStrengthNeedSomethingToDecide) {
  const std::string modifier = "components = [{ kind = 'modifier', attribute = 'armor', add = 'source.power'";
  for (const std::string rule : {"[effect.e]\npotency = 'latest'\n", "[effect.e]\npotency = 'strongest'\n"}) {
    expect_named(rule + modifier + "@ }]",
                 {", live = true", "'potency' does nothing", {"", ", live = false"}});
    expect_named(rule + "components = [{ kind = 'periodic', every = '1s', do = [{ damage = 1 }] }]\n@",
                 {"", "'potency' does nothing", {"group = 'g'\nstrength = 'source.power'"}});
  }
  expect_named("[effect.e]\nstrength = 'source.power'\n" + modifier + " }]\n@",
               {"",
                "'strength' does nothing",
                {"group = 'g'", "potency = 'strongest'",
                 "[effect.f]\ncomponents = [{ kind = 'aura', radius = 3, effect = 'e' }]"}});
}

TEST_F(Mistakes, WhatNeedsASourceMustComeFromAnotherUnit) {
  expect_named("attack = 1\n@ = ['e']\n[effect.e]\ncomponents = [{ kind = 'forced_target' }]",
               {"passives", "forced_target does nothing", {"on_hit"}});
  expect_named(
      "[effect.e]\ncomponents = [{ kind = 'trigger', on = 'apply', do = [{ move = 'toward', distance = 3 }] "
      "}]\n"
      "[ability.b]\neffects = ['e']\n@",
      {"", "has no anchor", {"target = 'nearest_enemy'"}});
  expect_named(passive("kind = @, do = [{ move = 'away', distance = 3 }]"),
               {"'periodic', every = '1s'", "has no anchor", {"'trigger', on = 'damage_taken'"}});
  expect_named(
      "[[zone]]\neffect = 'e'\n[effect.e]\ncomponents = [{ kind = 'periodic_damage', every = '1s', "
      "per_second = @",
      {"'source.power' }]",
       "has no source",
       {"'holder.power' }]", "'source.power' }]\n[ability.b]\ntarget = 'nearest_enemy'\neffects = ['e']"}});
}

TEST_F(Mistakes, ASummonOrAPulseIsNotLeftToReachTheWrongSideByDefault) {
  const std::string summon =
      "[effect.e]\ncomponents = [{ kind = 'trigger', on = 'apply', do = [{ summon = 'a'";
  const std::string ability = " }] }]\n[ability.b]\neffects = ['e']\ntarget = ";
  expect_named(summon + "@" + ability + "'nearest_enemy'",
               {"", "team of the enemy", {", to = 'source'", ", to = 'holder'"}});
  expect_named(summon + ability + "'@'", {"nearest_enemy", "team of the enemy", {"nearest_ally", "self"}});
  expect_named(passive("kind = 'periodic', every = '1s', do = [{ damage = 5@"),
               {" }]",
                "wears down its own holder",
                {", to = 'holder' }]", ", to = { within = 3 } }]", " }], if = 'holder.mana < 1'",
                 " }, { attribute = 'attack', add = 1 }]"}});
}

TEST_F(Mistakes, ThePacksThatShipHaveNone) {
  for (const auto& pack : std::filesystem::directory_iterator(PHALANX_SOURCE_DIR "/content/packs")) {
    if (pack.is_directory()) {
      EXPECT_THAT(said_of(pack.path()), IsEmpty()) << pack;
    }
  }
}

TEST_F(Mistakes, TheRecipesHaveNone) {
  for (const auto& file : std::filesystem::directory_iterator(PHALANX_SOURCE_DIR "/tests/cases/cookbook"))
    EXPECT_THAT(said_of(file.path()), IsEmpty()) << file;
}

TEST_F(Mistakes, ASpotNeedsACast) {
  const std::string action = ", do = [{ summon = 'a', at = 'spot' }]";
  const std::string ability = "[ability.b]\neffects = ['ward']";
  expect_named("abilities = ['b']\n" + passive("kind = 'trigger', on = '@'" + action) + ability,
               {"kill", "has no 'spot'", {"cast", "cast_start"}});
  expect_named(
      "[effect.e]\ncomponents = [{ kind = 'trigger', on = 'apply', do = [{ damage = 1, to = { of = 'source', "
      "around = 'spot' } }] }]\n@",
      {"[item.i]\nconsume = 'e'",
       "has no 'spot'",
       {"[ability.b]\ntarget = 'nearest_enemy'\neffects = ['e']",
        "[ability.b]\ndo = [{ apply = 'e', to = 'holder' }]"}});
}

TEST_F(Mistakes, ASummonerNeedsASummon) {
  const std::string call = "[unit.z]\n[ability.call]\ndo = [{ summon = '@' }]";
  expect_named(passive("kind = 'modifier', attribute = 'armor', add = 'summoner.power'") + call,
               {"z", "never held by a summon", {"a"}});
  expect_named("abilities = ['b']\n[ability.b]\ndo = [{ heal = 1, to = 'summoner' }]\n" + call,
               {"z", "never cast by a summon", {"a"}});
  expect_named(passive("kind = 'periodic', every = '1s', do = [{ heal = 1, to = 'summoner' }]") + "@",
               {"", "no 'summoner'", {"[selector.summoner]\nside = 'allies'"}});
}

TEST_F(Mistakes, TheEventsOfALifeAndOfACastNeedTheirCause) {
  expect_named(passive("kind = 'trigger', on = 'rise', do = [{ heal = 1 }]") + "@",
               {"",
                "no 'raise' action",
                {"[ability.b]\ndo = [{ raise = 5, to = { side = 'allies', dead = true } }]"}});
  expect_named("abilities = ['b']\n" + passive("kind = 'trigger', on = 'interrupted', do = [{ heal = 1 }]") +
                   "[ability.b]\neffects = ['ward']\n@",
               {"", "no 'cast_time' or 'channel'", {"cast_time = '1s'", "channel = '1s'\nevery = '1s'"}});
  expect_named(
      "@\n[effect.e]\ncomponents = [{ kind = 'trigger', on = 'spawn', do = [{ heal = 1 }] "
      "}]\n[ability.b]\neffects = ['e']",
      {"", "too late for 'spawn'", {"passives = ['e']"}});
}

TEST_F(Mistakes, ACastMustSuitWhatItIsAimedAt) {
  const std::string on_a_corpse = "[ability.b]\ntarget = { side = 'allies', dead = true }\n";
  expect_named(on_a_corpse + "effects = ['ward']\n@", {"", "holds no 'effects'", {"area = 3"}});
  expect_named(on_a_corpse + "do = [{ @ = 5, to = 'other' }]", {"heal", "needs a living unit", {"raise"}});
  expect_named("[ability.b]\ndo = [{ raise = 5, to = 'other' }]\ntarget = { side = 'allies'@ }",
               {"", "dead = true", {", dead = true"}});
  expect_named("[ability.b]\ndo = [{ damage = 5, to = 'other' }]\n@",
               {"target = 'point'",
                "has no 'other'",
                {"target = 'nearest_enemy'", "flight = 'straight'\nrange = 5\nprojectile_speed = 5"}});
}

TEST_F(Mistakes, AnAbilitysOwnActionsAreNotLeftToReachTheWrongSideByDefault) {
  expect_named("[ability.b]\ndo = [{ damage = 5, to = '@' }]",
               {"other", "only harms", {"holder", "enemies"}});
  expect_named("[ability.b]\ndo = [{ raise = 5, to = 'other' }]\ntarget = { dead = true@ }",
               {"", "picks enemies by default", {", side = 'allies'"}});
  expect_named("[ability.b]\ndo = [{ @, to = { dead = true } }]",
               {"raise = 5", "picks enemies by default", {"summon = 'a'"}});
  expect_named("[ability.b]\ndo = [{ radius = 1, duration = '1s', zone = @ }]",
               {"'ward'", "reaches enemies by default", {"'slow'", "'ward', side = 'allies'"}});
  expect_named("[ability.b]\ndo = [{ heal = @, to = 'holder' }]", {"0", "'heal' is 0", {"1"}});
}

TEST_F(Mistakes, AChangeOfSideOrWalkNeedsAnotherUnitAndTime) {
  for (const std::string component : {"kind = 'convert'", "kind = 'forced_walk', way = 'away'"}) {
    const std::string effect = "[effect.e]\ncomponents = [{ " + component + " }";
    expect_named("attack = 1\n@ = ['e']\n" + effect + "]", {"passives", "does nothing", {"on_hit"}});
    expect_named(effect + ", { kind = 'trigger', on = 'apply', do = [{ damage = 1 }] }]\nduration = '@'",
                 {"instant", "never held", {"1s"}});
  }
}

TEST_F(Mistakes, FormsZonesChargesAndOwnActionsAreAllowedFor) {
  const std::string bear =
      "[effect.f]\ncomponents = [{ kind = 'transform', unit = 'bear' }]\n[ability.shift]\ncooldown = "
      "'1s'\neffects = ['f']\n[unit.bear]\n";
  const std::string costly = "\n[ability.b]\nmana = 50\neffects = ['ward']";
  expect_named("abilities = ['shift']\n" +
                   passive("kind = 'trigger', on = 'after_attack', do = [{ heal = 1 }]") + bear + "@",
               {"", "waits for an attack", {"attack = 5"}});
  expect_named("abilities = ['shift']\nconduct = [{ cast = 'b' }]\n" + bear + "abilities = ['b']\n@" + costly,
               {"max_mana = 0", "can never cast", {"", "max_mana = 50"}});
  expect_named(
      "max_mana = 50\nmana = 0\nabilities = ['b', 'c']\n[ability.c]\ndo = [{ attribute = '@', add = 1, to = "
      "'holder' }]" +
          costly,
      {"hp", "nothing gives it more", {"mana"}});
  expect_named("abilities = ['b', 'c']\n[ability.c]\neffects = ['ward']\n[ability.b]\neffects = ['ward']\n@",
               {"", "never casts 'c'", {"charges = 1\nrecharge = '1s'"}});
  expect_named(
      "[effect.e]\nduration = '1 tick'\ncomponents = [{ kind = 'periodic_damage', every = '1s', per_second = "
      "'source.power' }]\n@",
      {"[[zone]]\neffect = 'e'",
       "has no source",
       {"[ability.b]\ndo = [{ zone = 'e', radius = 1, duration = '5s' }]"}});
}

TEST_F(Mistakes, AZeroOrAnEmptyListThatLeavesNothingToDoIsNamed) {
  expect_named("[ability.b]\n@", {"", "no 'effects'", {"effects = ['ward']"}});
  expect_named("[selector.s]\ncount = @", {"0", "'count' is 0", {"1", "'holder.power'"}});
  expect_named(passive("kind = 'periodic', every = '1s', do = [@]"), {"", "'do' is empty", {"{ heal = 1 }"}});
  expect_named(passive("kind = 'periodic', every = '1s', do = [{ heal = @ }]"),
               {"-5", "'heal' is -5", {"0.5"}});
  expect_named("[[zone]]\neffect = 'slow'\nafter = '@ ticks'", {"100", "never comes", {"99"}});
  expect_named("[[zone]]\neffect = 'slow'\nteam = @", {"2", "no spawn has", {"1"}});
}

TEST_F(Mistakes, AnAbilityIsNotLeftToReachTheWrongSideByDefault) {
  expect_named("[ability.b]\neffects = ['slow']\n@",
               {"", "'target'", {"target = 'self'", "target = 'nearest_enemy'", "area = 3"}});
  expect_named("[ability.b]\neffects = ['pain'@]", {"", "only harms", {", 'ward'"}});
  expect_named("[ability.b]\neffects = ['ward']\nprojectile_speed = 5\n@",
               {"", "'target'", {"target = 'nearest_ally'"}});
  expect_named("[ability.b]\neffects = ['ward']\ntarget = { score = '-it.hp'@ }",
               {"", "side = \"allies\"", {", side = 'allies'", ", side = 'enemies'"}});
  expect_named("[ability.b]\neffects = ['ward']\narea = 3\n@",
               {"", "'area' picks enemies", {"target = 'nearest_ally'"}});
}

TEST_F(Mistakes, AnEffectIsNotLeftToReachTheWrongSideByDefault) {
  for (const std::string action : {"damage = 1", "apply = 'slow'"}) {
    expect_named(
        "attack = 1\n" + passive("kind = 'trigger', on = 'damage_dealt', do = [{ " + action + "@ }]"),
        {"", "harms its own holder", {", to = 'other'", ", to = 'holder'"}});
  }
  expect_named(
      "attack = 1\n@ = ['e']\n[effect.e]\ncomponents = [{ kind = 'trigger', on = 'after_attack', do = [{ "
      "damage = 1 }] }]",
      {"passives", "harms its own holder", {"on_hit"}});
  expect_named(passive("kind = 'aura', radius = 3, effect = 'slow'@"),
               {"", "affects allies by default", {", affects = 'enemies'", ", affects = 'allies'"}});
  expect_named(passive("kind = 'periodic', every = '1s', do = [{ heal = 1, to = { within = 3@ } }]"),
               {"", "picks enemies by default", {", side = 'allies'"}});
  expect_named("attack = 1\non_hit = ['@']", {"ward", "only helps", {"slow"}});
  const std::string on_hit =
      "attack = 1\non_hit = ['e']\n[effect.e]\ncomponents = [{ kind = 'trigger', on = 'apply', do = [";
  expect_named(on_hit + "{ damage = 2 }, { heal = 1@ }] }]", {"", "to = \"source\"", {", to = 'source'"}});
  expect_named(on_hit + "{ damage = 2, to = { within = 3@ } }] }]",
               {"", "harms the source's allies", {", of = 'source'", ", side = 'allies'"}});
}

}  // namespace
}  // namespace phalanx::content
