#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "sim/play.hpp"

namespace phalanx::sim::testing {
namespace {

using ::testing::HasSubstr;

const std::string duelling_ground = R"(
spawn = [
  { unit = "mage", team = 1, at = [0, 0] },
  { unit = "post", team = 2, at = [3, 0] },
  { unit = "post", team = 2, at = [0, 4], passives = ["hidden"] },
  { unit = "post", team = 2, at = [-4, 0], hp = 10 },
]
[unit.post]
[unit.mage]
attack = 1
move_speed = 1
abilities = ["a_bolt", "b_bomb", "c_finish", "d_slow"]
[ability]
a_bolt = { target = "nearest_enemy", auto = false }
b_bomb = { target = "point", range = 5, area = 1, auto = false }
c_finish = { target = "nearest_enemy", if = "other.hp < 50", auto = false }
d_slow = { target = "nearest_enemy", cast_time = "1s", auto = false }
[effect]
hidden = { components = [{ kind = "control", blocks = ["targeting"] }] }
taunt = { components = [{ kind = "forced_target" }] }
)";

Command mage_casts(std::int32_t ability, std::int32_t target) {
  return {CommandKind::cast, Team{1}, UnitId{1}, UnitId{target}, ability};
}
Command mage_attacks(std::int32_t target) {
  return {CommandKind::attack, Team{1}, UnitId{1}, UnitId{target}};
}

TEST(Targets, HidingAndConditionsBindCommands) {
  Play play(duelling_ground);
  EXPECT_EQ(play.send(mage_attacks(3)), Verdict::untargetable);
  EXPECT_EQ(play.send(mage_casts(0, 3)), Verdict::untargetable);
  EXPECT_EQ(play.send(mage_casts(2, 2)), Verdict::condition_unmet);
  EXPECT_EQ(play.send(mage_casts(2, 4)), Verdict::done);
  EXPECT_EQ(play.send({CommandKind::cast_at, Team{1}, UnitId{1}, {}, 0, at(1, 1)}), Verdict::wrong_target);
  EXPECT_EQ(play.send({CommandKind::cast_at, Team{1}, UnitId{1}, {}, 1, at(9, 0)}), Verdict::out_of_range);
  EXPECT_EQ(play.send({CommandKind::cast_at, Team{1}, UnitId{1}, {}, 1, at(0, 4)}), Verdict::done);
}

TEST(Targets, AForcedOneBindsCommandsAndCasts) {
  Play play(duelling_ground);
  play.send({CommandKind::apply, Team::none, UnitId{4}, UnitId{1}, 1});
  for (const Command& command :
       {mage_attacks(2), mage_casts(0, 2), Command{CommandKind::move, Team{1}, UnitId{1}},
        Command{CommandKind::stop, Team{1}, UnitId{1}}})
    EXPECT_EQ(play.send(command), Verdict::forced_target);
  EXPECT_EQ(play.send(mage_casts(0, 0)), Verdict::done);
  EXPECT_EQ(play.events_of(EventKind::cast).back().target, UnitId{4});
}

TEST(Casts, AreGivenUpForACommandOrALostTargetAndAllowNoSecond) {
  Play play(duelling_ground);
  play.send(mage_casts(3, 2));
  EXPECT_EQ(play.send(mage_casts(0, 2)), Verdict::casting);
  play.send({CommandKind::stop, Team{1}, UnitId{1}});
  play.send(mage_casts(3, 2));
  play.send({CommandKind::apply, Team::none, UnitId{2}, UnitId{2}, 0});
  play.to(60);
  const std::vector<Event> interrupts = play.events_of(EventKind::interrupt);
  ASSERT_EQ(interrupts.size(), 2);
  EXPECT_EQ(interrupts[0].amount, Fixed::whole(number(Interruption::command)));
  EXPECT_EQ(interrupts[1].amount, Fixed::whole(number(Interruption::target_lost)));
  EXPECT_TRUE(play.events_of(EventKind::cast).empty());
}

/// Team 1 has 150 hp in two units, of which one stands on the hill. Team 2 has 100 in one.
std::tuple<std::int32_t, Ending, std::int32_t> ending_under(const std::string& rules,
                                                            bool ends_turns = false) {
  Play play(R"(ticks = 90
spawn = [{ unit = "post", team = 1, at = [0, 0], hp = 50 }, { unit = "post", team = 1, at = [-9, 0] }, { unit = "post", team = 2, at = [9, 0] }]
selector.hill = { side = "allies", at = [0, 0], within = 2 }
[unit.post]
[rules]
)" + rules);
  while (!play.battle.is_over()) play.send({ends_turns ? CommandKind::end_turn : CommandKind::salt});
  return {play.battle.tick().count, play.battle.outcome().ending, number(play.battle.outcome().winner)};
}

TEST(Victory, ComesByFormulaOrByTiebreakOrNotAtAll) {
  EXPECT_EQ(ending_under(""), std::tuple(90, Ending::time_up, 0));
  EXPECT_EQ(ending_under("victory = 'time >= 2 and count(hill) > 0'"), std::tuple(60, Ending::victory, 1));
  EXPECT_EQ(ending_under("victory = 'time >= 1'"), std::tuple(30, Ending::draw, 0));
  EXPECT_EQ(ending_under("victory = 'time >= 1'\ntiebreak = '-count(allies)'"),
            std::tuple(30, Ending::victory, 2));
  EXPECT_EQ(ending_under("tiebreak = [1, 'sum(allies, it.hp)']"), std::tuple(90, Ending::time_up, 1));
  EXPECT_EQ(ending_under("tiebreak = 1"), std::tuple(90, Ending::time_up, 0));
}

TEST(Victory, TheTurnLimitGivesEveryTeamAsManyTurns) {
  for (const std::string turn_end : {"own", "enemy"}) {
    EXPECT_EQ(
        ending_under(
            "turns = true\nturn_limit = 3\ntiebreak = 'count(allies)'\nturn_end = '" + turn_end + "'", true),
        std::tuple(6, Ending::time_up, 1));
  }
}

TEST(Chance, ASaltChangesTheRollsOfItsTickAloneAndIsNotForPlayers) {
  const auto rolls = [](std::int32_t salt) {
    Play play(R"x(spawn = [{ unit = "post", team = 1, at = [0, 0], passives = ["luck"] }]
[unit.post]
[effect.luck]
components = [{ kind = "modifier", attribute = "power", add = "random()", live = true }])x");
    EXPECT_EQ(play.send({.kind = CommandKind::salt, .subject = salt}), Verdict::done);
    const std::string salted = play.value(1, "power");
    EXPECT_EQ(play.send({.kind = CommandKind::salt, .sender = Team{1}, .subject = salt}),
              Verdict::not_for_players);
    return std::pair(salted, play.value(1, "power"));
  };
  EXPECT_NE(rolls(1).first, rolls(2).first);
  EXPECT_EQ(rolls(1).second, rolls(2).second);
}

TEST(Selectors, MistakesInThemAreNamed) {
  const std::string battle = "spawn = [{ unit = 'post', team = 1, at = [0, 0] }]\n[unit.post]\n";
  for (const auto& [rules, complaint] : std::vector<std::pair<std::string, std::string>>{
           {"target = { side = 'allies' }", "must pick enemies"},
           {"target = { withn = 3 }", "did you mean 'within'?"},
           {"target = 'weakest'", "unknown selector 'weakest'"},
           {"target = { if = 'it.is(pots)' }", "did you mean 'post'?"},
           {"[selector.a]\nif = 'count(b)'\n[selector.b]\nscore = 'sum(a, 1)'", "counts itself"},
           {"[selector.other]", "is a reserved word"},
           {"[ability.a]\ntarget = 'point'", "needs an 'area'"},
           {"[rules]\nturn_limit = 3", "needs turns = true"},
           {"[rules]\nvictory = 'holder.hp > 5'", "there is no such unit here"},
           {"[effect.a]\ngroup = 'slow'", "needs 'strength'"}})
    EXPECT_THAT(complaints_about(battle + rules), HasSubstr(complaint));
}

TEST(Removed, AnEffectThatAppliesItselfThereStopsAtTheCapOnReactions) {
  Play play(R"(spawn = [{ unit = "post", team = 1, at = [0, 0], passives = ["a"], hp = 0 }]
[unit.post]
[effect.a]
components = [{ kind = "trigger", on = "removed", do = [{ apply = "a" }] }])");
  play.to(1);
  EXPECT_EQ(play.battle.outcome().ending, Ending::all_dead);
  EXPECT_EQ(play.battle.tables().clock.dropped_reactions[0], 1);
}

std::string text_in(const std::filesystem::path& file) {
  return (std::ostringstream() << std::ifstream(file).rdbuf()).str();
}

TEST(Cookbook, EachRecipeStandsWordForWordInACase) {
  std::string cases;
  for (const auto& file : std::filesystem::directory_iterator(PHALANX_SOURCE_DIR "/tests/cases/cookbook"))
    cases += text_in(file);
  const std::string page = text_in(PHALANX_SOURCE_DIR "/docs/cookbook.md");
  const std::string_view fence = "```toml\n";
  int recipes = 0;
  for (std::size_t at = 0; (at = page.find(fence, at)) != std::string::npos; ++recipes) {
    at += fence.size();
    EXPECT_THAT(cases, HasSubstr(page.substr(at, page.find("```", at) - at)));
  }
  EXPECT_EQ(recipes, 45);
}

TEST(Departed, AUnitIsKeptOnlyWhileSomethingRefersToIt) {
  Play play(
      R"(spawn = [{ unit = "a", team = 1, at = [0, 0], count = 3, hp = 1, hp_regen = -30, passives = ["mark"] },
  { unit = "a", team = 1, at = [9, 0] }]
command = [{ tick = 1, unit = 2, apply = "mark", target = 4 }]
[unit.a]
[effect.mark]
duration = "1s")");
  const Tables& tables = play.battle.tables();
  play.to(30);
  EXPECT_TRUE(std::ranges::equal(tables.departed.id.cells(), std::array{2}));
  EXPECT_EQ(tables.departed_effects.rows(), 1U);
  play.to(32);
  EXPECT_EQ(tables.departed.rows() + tables.departed_effects.rows(), 0U);
}

}  // namespace
}  // namespace phalanx::sim::testing
