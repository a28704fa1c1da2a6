#include "content/map_loading.hpp"
#include "phalanx/content/computer.hpp"
#include "phalanx/content/survey.hpp"

namespace phalanx::content {
namespace {

class SeatFiles : public MapLoading {
 protected:
  static std::vector<std::string> said_of_command(const std::string& keys) {
    return messages("command = [{ tick = 1, " + keys + " }]");
  }

  static std::vector<std::string> checked(const std::string& text) {
    write("main.toml", text);
    const std::filesystem::path path = "main.toml";
    sim::Diagnostics diagnostics;
    check(survey({&path, 1}, diagnostics), sim::Registry(), diagnostics);
    return lines_of(diagnostics);
  }

  /// Unit 1 stands alone against waves with these keys, in a battle of ten seconds.
  static std::string waves(const std::string& keys, const std::string& text = "") {
    return "ticks = 300\nspawn = [{ unit = 'a', team = 1, at = [0, 0] },\n{ unit = 'a', team = 2, at = [9, "
           "0], " +
           keys + " }]\n" + text + "\n[unit.a]\n";
  }

  static std::vector<std::string> unmet(const std::string& text) {
    write("main.toml", text);
    const Scenario scenario = load_main();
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

TEST_F(SeatFiles, ACommandThatMakesNoSenseIsRefusedWithItsCause) {
  for (const auto& [keys, cause] : std::vector<std::pair<std::string, std::string>>{
           {"end_turn = true, queue = true", "'queue' cannot go with 'end_turn'"},
           {"concede = 1, queue = true", "'queue' cannot go with 'concede'"},
           {"stop = true, unit = 1, units = [1]", "'units' cannot go with 'unit'"},
           {"stop = true, units = []", "'units' must have a unit"},
           {"stand_in = 1, unit = 1", "'unit' cannot go with 'stand_in', which is for no unit"},
           {"stand_in = 2", "'stand_in' is 2, and there is no such seat; the seats are 1"},
           {"hand_back = 1, seat = 1", "'seat' cannot go with 'hand_back'"},
           {"stop = true, unit = 1, seat = 2", "'seat' is 2, and there is no such seat"}})
    EXPECT_THAT(said_of_command(keys),
                ElementsAre(AllOf(StartsWith("main.toml:2: error"), HasSubstr(cause))));
  EXPECT_THAT(said_of_command("concede = 2"), ElementsAre(HasSubstr("warning: 'concede' is 2")));
}

TEST_F(SeatFiles, CommandsAreWrittenAsTheyAreRead) {
  for (const std::string text :
       {"{ tick = 1, seat = 2, units = [3, 1], attack_move = [1.5, -2], queue = true }",
        "{ tick = 1, seat = 1, end_turn = true }", "{ tick = 1, stand_in = 2 }",
        "{ tick = 1, hand_back = 2 }"}) {
    const Scenario scenario = load("seat = [{ team = 1 }, { team = 1 }]\ncommand = [" + text + "]");
    EXPECT_EQ(toml_command({1}, scenario.script.at(0).command, scenario.rules->catalog), text);
  }
}

TEST_F(SeatFiles, PlayersMayAttackMoveUnlessTheListLeavesItOut) {
  const std::uint32_t attack_move = sim::bit(sim::CommandKind::attack_move);
  EXPECT_NE(load("").player_commands & attack_move, 0);
  EXPECT_EQ(load("player_commands = ['attack_move']").player_commands, attack_move);
  EXPECT_EQ(load("player_commands = ['move', 'attack']").player_commands & attack_move, 0);
  EXPECT_THAT(messages("player_commands = ['stand_in']"), ElementsAre(HasSubstr("only scenarios may use")));
}

TEST_F(SeatFiles, TheComputerKeepsToThePlayersCommandsUnlessItHasItsOwn) {
  const auto allowed = [](const std::string& keys) {
    Scenario scenario = load(keys);
    prepare_computers(scenario);
    return ~scenario.setup.barred_commands;
  };
  EXPECT_EQ(allowed(""), ~0U);
  EXPECT_EQ(allowed("player_commands = ['move']"), sim::bit(sim::CommandKind::move));
  EXPECT_EQ(allowed("player_commands = ['move']\ncomputer_commands = ['stop']"),
            sim::bit(sim::CommandKind::stop));
}

TEST_F(SeatFiles, AUnitThatHasNotArrivedIsNotAliveAndHasNothingElse) {
  EXPECT_THAT(
      unmet(waves("after = '1s', seat = 0", R"(expect = [
    { tick = 5, unit = 2, alive = false }, { tick = 6, unit = 2, hp = 100 },
    { tick = 40, unit = 2, alive = true, seat = 0 }, { tick = 41, unit = 1, seat = 2 }])")),
      ElementsAre("tick 6, unit 2: expected hp = 100, but no such unit has arrived yet; the last is 1",
                  "tick 41, unit 1: expected seat = 2, but it is 1"));
}

TEST_F(SeatFiles, TheActiveTeamAndUnitCanBeExpected) {
  EXPECT_THAT(unmet(waves("armor = 5", R"(command = [{ tick = 2, end_turn = true }]
    expect = [{ tick = 1, active_team = 2, active_unit = 2 }, { tick = 3, active_team = 1, active_unit = 2 }]
    rules = { turns = true, turn_order = 'holder.armor' })")),
              ElementsAre("tick 3: expected active_unit = 2, but it is 1"));
}

TEST_F(SeatFiles, CheckCountsTheUnitsThatWavesCanBring) {
  const std::string three_waves = "count = 2, after = '1s', every = '4s', times = 9";
  EXPECT_THAT(checked(waves(three_waves,
                            "command = [{ tick = 299, units = [1, 7], stop = true }]\n"
                            "expect = [{ tick = 300, unit = 8, alive = false }]")),
              IsEmpty());
  EXPECT_THAT(checked(waves(three_waves, "command = [{ tick = 299, units = [8, 1], stop = true }]")),
              ElementsAre(HasSubstr("names unit 8, but the last unit is 7")));
}

TEST_F(SeatFiles, OnlyUnitsThatSomebodyPlacesMustStandInTheZone) {
  const std::string zone =
      "deployment = { time = '1s', zones = [{ team = 2, from = [20, 0], to = [30, 5] }] }";
  EXPECT_THAT(checked(waves("seat = 2", zone)), ElementsAre(HasSubstr("outside the deployment zone")));
  EXPECT_THAT(checked(waves("seat = 0", zone)), IsEmpty());
  EXPECT_THAT(checked(waves("after = '1s'", zone)), IsEmpty());
}

TEST_F(SeatFiles, RealTimeOrdersInTurnsAreWarnedOf) {
  EXPECT_THAT(
      checked(waves("seat = 2",
                    "rules = { turns = true }\ncommand = [{ tick = 1, unit = 1, attack_move = [1, 1] },\n"
                    "{ tick = 1, unit = 1, move = [1, 1], queue = true }]")),
      ElementsAre(HasSubstr("'attack_move' is for real time"), HasSubstr("'queue' does nothing in turns")));
}

TEST_F(SeatFiles, WavesThatNeverComeOrNeverEndAreWarnedOf) {
  EXPECT_THAT(checked(waves("after = '11s'")),
              ElementsAre(AllOf(StartsWith("main.toml:3"), HasSubstr("never comes"))));
  EXPECT_THAT(checked(waves("every = '1s'")), ElementsAre(HasSubstr("so team 2 can never lose")));
  EXPECT_THAT(checked(waves("every = '1s', times = 3")), IsEmpty());
  EXPECT_THAT(checked(waves("every = '1s'", "rules = { victory = 'time > 5' }")), IsEmpty());
  EXPECT_THAT(checked(waves("every = '1s'", "rules = { tiebreak = 'count(allies)' }")), IsEmpty());
}

TEST_F(SeatFiles, ConductIsUsedByATypeOrASpawn) {
  const std::string post = "move_speed = 1\n[conduct.post]\nguard = 'home'\nwithin = 3";
  EXPECT_THAT(checked(waves("seat = 2") + post), ElementsAre(HasSubstr("conduct 'post' is never used")));
  EXPECT_THAT(checked(waves("conduct = ['post']") + post), IsEmpty());
  EXPECT_THAT(checked(waves("seat = 2") + "conduct = ['post']\n" + post), IsEmpty());
}

TEST_F(SeatFiles, WhatOnlyAnOverrideOrTheComputerUsesNeedsNoCommand) {
  const std::string rules =
      "abilities = ['mend']\nitems = ['salve']\n[ability.mend]\nauto = false\ncooldown = '1s'\neffects = "
      "['well']\n"
      "[item.salve]\nconsume = 'well'\n[effect.well]\n";
  const std::string watched = waves("seat = 2", "player_commands = []");
  EXPECT_THAT(checked(watched + rules),
              UnorderedElementsAre(HasSubstr("no command can cast"), HasSubstr("no command can consume")));
  EXPECT_THAT(checked(watched +
                      "conduct = [{ if = 'holder.hp < 5', consume = 'salve' }, { cast = 'mend' }]\n" + rules),
              IsEmpty());
  const std::string opposed = "seat = [{ team = 1 }, { team = 2, player = 'computer' }]\n" + watched + rules;
  EXPECT_EQ(checked(opposed).size(), 2);
  EXPECT_THAT(checked("computer_commands = ['cast', 'consume']\n" + opposed), IsEmpty());
}

TEST_F(SeatFiles, AnOverrideThatCanNeverActIsWarnedOf) {
  const auto said_of_conduct = [](const std::string& keys, const std::string& spawn = "seat = 2") {
    std::vector<std::string> said =
        checked(waves(spawn) + keys +
                "\n[ability.mend]\ncooldown = '1s'\neffects = ['well']\n[item.salve]\nconsume = 'well'\n"
                "[effect.well]\n[conduct.flee]\nif = 'holder.hp < 5'\nretreat = 'home'");
    std::erase_if(said, [](const std::string& line) { return line.ends_with("is never used"); });
    return said;
  };
  EXPECT_THAT(said_of_conduct("conduct = [{ cast = 'mend' }]"),
              ElementsAre(HasSubstr("casts 'mend', which is not among")));
  EXPECT_THAT(said_of_conduct("conduct = [{ consume = 'salve' }]"),
              ElementsAre(HasSubstr("consumes 'salve'")));
  EXPECT_THAT(said_of_conduct("conduct = [{ consume = 'salve' }]", "items = ['salve']"), IsEmpty());
  const std::string post = "{ guard = 'home', within = 3 }";
  EXPECT_THAT(said_of_conduct("move_speed = 1\nconduct = [{ player = 'human', guard = 'here' }, 'flee']"),
              IsEmpty());
  EXPECT_THAT(said_of_conduct("move_speed = 1\nconduct = [" + post + ", 'flee']"),
              ElementsAre(HasSubstr("has no 'if', and so always holds")));
  EXPECT_THAT(said_of_conduct("move_speed = 1\nconduct = [" + post + "]", "conduct = ['flee']"),
              ElementsAre(AllOf(StartsWith("main.toml:3"), HasSubstr("always holds"))));
  EXPECT_THAT(said_of_conduct("abilities = ['mend']\nconduct = [" + post + ", { cast = 'mend' }]"),
              IsEmpty());
  EXPECT_THAT(said_of_conduct("move_speed = 1\nconduct = ['flee', " + post + "]"), IsEmpty());
}

TEST_F(SeatFiles, ATiledSpawnTakesTheNewKeysAndAPolylineIsALane) {
  write("lane.tmx",
        R"(<map orientation="orthogonal" width="8" height="4" tilewidth="16" tileheight="16"><objectgroup>
    <object name="top" type="conduct" x="8" y="8"><polyline points="0,0 32,0 32,24"/></object>
    <object name="guard" type="spawn" x="8" y="8"><properties><property name="team" value="1"/><property name="seat" type="int" value="0"/>
      <property name="after" value="1s"/><property name="every" value="2s"/><property name="times" value="3"/>
      <property name="conduct" value="top"/></properties></object></objectgroup></map>)");
  write(
      "lane.tmj",
      R"({"orientation": "orthogonal", "width": 8, "height": 4, "tilewidth": 16, "tileheight": 16, "layers": [
    {"type": "objectgroup", "objects": [
      {"name": "top", "type": "conduct", "x": 8, "y": 8, "polyline": [{"x": 0, "y": 0}, {"x": 32, "y": 0}, {"x": 32, "y": 24}]},
      {"name": "guard", "type": "spawn", "x": 8, "y": 8, "properties": [{"name": "team", "value": 1}, {"name": "seat", "value": 0},
        {"name": "after", "value": "1s"}, {"name": "every", "value": "2s"}, {"name": "times", "value": 3}, {"name": "conduct", "value": "top"}]}]}]})");
  for (const char* file : {"lane.tmx", "lane.tmj"}) {
    write_with_map(file);
    const Scenario scenario = load_main();
    const sim::Spawn& spawn = scenario.setup.spawns.at(0);
    EXPECT_EQ(spawn.seat, sim::SeatId::none);
    EXPECT_EQ(std::tuple(spawn.after.count, spawn.every.count, spawn.times, spawn.conduct.size()),
              std::tuple(30, 60, 3, 1U));
    EXPECT_EQ(toml_value(*(*sim::decode(scenario.rules->encoded)).find("conduct")),
              "{ top = { follow = [[0, 0], [2, 0], [2, 1.5]] } }");
  }
  write_with_map("lane.tmx", "[conduct.top]\nretreat = 'home'");
  EXPECT_THAT(said_of("main.toml"), Contains(HasSubstr("conduct 'top' is already defined at main.toml:4")));
  edit("lane.tmx", "<polyline", "<polygon");
  EXPECT_THAT(said_of("lane.tmx"), Contains(HasSubstr("must be a polyline")));
}

}  // namespace
}  // namespace phalanx::content
