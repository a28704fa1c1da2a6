#include "phalanx/sim/unit_options.hpp"

#include <gmock/gmock.h>

#include "phalanx/sim/facts.hpp"
#include "phalanx/sim/rules.hpp"
#include "sim/play.hpp"

namespace phalanx::sim::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::SizeIs;

OptionsAnswer ask_about_first(Play& play, std::uint32_t player_commands = ~0U) {
  return list_unit_options(play.battle, {SeatId{1}, UnitId{1}, player_commands});
}

std::vector<std::int32_t> targets_of(const ActionOptions& action) {
  std::vector<std::int32_t> ids;
  ids.reserve(action.targets.size());
  for (const UnitId id : action.targets) ids.push_back(number(id));
  return ids;
}

/// Unit 1 has the ability "spell" with these keys. Its enemies 2 and 3 stand 4 and 2 away.
std::string caster_with(const std::string& keys, const std::string& more_spawns = "",
                        const std::string& more = "") {
  return R"(spawn = [{ unit = "mage", team = 1, at = [0, 0] }, { unit = "post", team = 2, at = [4, 0] },
                     { unit = "post", team = 2, at = [0, 2] }, )" +
         more_spawns + R"(]
[unit.post]
[unit.mage]
vision = 6
abilities = ["spell"]
[effect.mark]
[ability.spell]
auto = false
effects = ["mark"]
)" + keys +
         "\n" + more;
}

/// A row of cells in turns under fog, with unit 1 at its west end and a wall that unit 2 can raise.
std::string corridor(const std::string& enemy_at, const std::string& commands = "") {
  return R"(spawn = [{ unit = "scout", team = 1, at = [0, 0] }, { unit = "scout", team = 2, at = )" +
         enemy_at + R"( }]
command = [)" +
         commands + R"(]
[rules]
turns = true
fog = true
[map]
movement = "cells"
rows = [".~.........."]
[terrain.mud]
symbol = "~"
cost = 2
[unit.scout]
vision = 2
max_ap = 7
abilities = ["lob"]
[ability.lob]
target = "point"
range = 6
do = [{ heal = 1, to = "holder" }]
[effect.wall]
duration = "instant"
components = [{ kind = "trigger", on = "apply", do = [{ terrain = "wall", at = [4, 0] }] }]
)";
}

TEST(UnitOptions, CellsCostTheirTerrainAndAnUnseenBodyOrWallChangesNothing) {
  Play plain(corridor("[11, 0]"));
  plain.to(1);
  const OptionsAnswer expected = ask_about_first(plain);
  std::vector<std::string> prices;
  prices.reserve(expected.options.move.cells.size());
  for (const ReachableCell& each : expected.options.move.cells) prices.push_back(to_string(each.ap));
  EXPECT_THAT(prices, ElementsAre("0", "2", "3", "4", "5", "6", "7"));
  EXPECT_THAT(expected.options.abilities.at(0).cells, SizeIs(7));
  for (const std::string& text :
       {corridor("[5, 0]"), corridor("[11, 0]", R"({ tick = 1, unit = 2, apply = "wall" })")}) {
    Play secret(text);
    secret.to(1);
    const OptionsAnswer answer = ask_about_first(secret);
    EXPECT_TRUE(answer.options == expected.options && answer.work == expected.work);
    secret.send({.kind = CommandKind::move, .sender = Team{1}, .unit = UnitId{1}, .point = at(6, 0)});
    EXPECT_LT(secret.position(1).x, Fixed::whole(5));
  }
}

TEST(UnitOptions, AnUnseenUnitIsLikeOneThatNeverWas) {
  Play play(corridor("[5, 0]"));
  for (const std::int32_t id : {2, 3, 0, -7})
    EXPECT_EQ(list_unit_options(play.battle, {SeatId{1}, UnitId{id}}).options.verdict, Verdict::no_such_unit);
  EXPECT_EQ(list_unit_options(play.battle, {SeatId{2}, UnitId{2}}).options.verdict, Verdict::not_your_turn);
  EXPECT_EQ(list_unit_options(play.battle, {SeatId::none, UnitId{1}}).options.verdict,
            Verdict::not_your_unit);
}

TEST(UnitOptions, ACooldownOrAChargeThatIsDueOnTheNextTickCountsAsOver) {
  for (const std::string keys : {"cooldown = '4 ticks'", "charges = 1\nrecharge = '4 ticks'"}) {
    Play play(caster_with("target = 'nearest_enemy'\n" + keys));
    const Command cast{.kind = CommandKind::cast, .unit = UnitId{1}};
    ASSERT_EQ(play.send(cast), Verdict::done);
    play.to(3);
    EXPECT_EQ(ask_about_first(play).options.abilities.at(0).verdict, Verdict::cooling_down);
    play.to(4);
    EXPECT_THAT(targets_of(ask_about_first(play).options.abilities.at(0)), ElementsAre(3, 2));
    EXPECT_EQ(play.send(cast), Verdict::done);
  }
}

TEST(UnitOptions, AConditionOnWhatTheTeamKnowsDecidesAndOneOnLuckOrASecretCountsAsMet) {
  const auto targets_if = [](const std::string& condition, const std::string& fog) {
    Play play(caster_with(
        "target = 'nearest_enemy'\nif = '" + condition + "'", "",
        "[attribute.gold]\nprivate = true\n[effect.plot]\nprivate = true\n[rules]\nfog = " + fog));
    return targets_of(ask_about_first(play).options.abilities.at(0));
  };
  EXPECT_THAT(targets_if("distance(holder, other) > 3", "true"), ElementsAre(2));
  EXPECT_THAT(targets_if("random() > 2", "false"), ElementsAre(3, 2));
  for (const std::string secret : {"other.gold > 0", "other.has(plot)"}) {
    EXPECT_THAT(targets_if(secret, "false"), IsEmpty());
    EXPECT_THAT(targets_if(secret, "true"), ElementsAre(3, 2));
  }
  for (const std::string known : {"holder.gold > 0", "other.has(mark)"})
    EXPECT_THAT(targets_if(known, "true"), IsEmpty());
}

TEST(UnitOptions, UnseenUnitsAddNothingToACountOrToTheWork) {
  const std::string keys = "target = 'nearest_enemy'\nif = 'count(enemies) == 2'";
  Play few(caster_with(keys, "", "[rules]\nfog = true"));
  Play many(
      caster_with(keys, R"({ unit = "post", team = 2, at = [50, 0], count = 40 })", "[rules]\nfog = true"));
  EXPECT_THAT(targets_of(ask_about_first(many).options.abilities.at(0)), ElementsAre(3, 2));
  EXPECT_EQ(ask_about_first(many).work, ask_about_first(few).work);
}

TEST(UnitOptions, AListStopsShortAtItsLengthOrAtTheLimitOnWorkButNotForACrowdOutOfRange) {
  const std::string crowd = R"({ unit = "post", team = 2, at = [50, 0], count = 2000 })";
  const auto cast_with = [&](const std::string& keys) {
    Play play(caster_with("target = 'nearest_enemy'\n" + keys, crowd));
    const OptionsAnswer answer = ask_about_first(play);
    // Past the limit come only the search that crossed it, and one look at each unit.
    EXPECT_LT(answer.work, limits::option_work + std::int64_t{32 + 4} * 2004);
    const ActionOptions& cast = answer.options.abilities.at(0);
    return std::pair(cast.targets.size(), cast.is_cut);
  };
  EXPECT_EQ(cast_with(""), std::pair(limits::max_option_targets, true));
  EXPECT_EQ(cast_with("range = 5"), std::pair(std::size_t{2}, false));
  EXPECT_EQ(cast_with("if = 'count(enemies) == 0'"), std::pair(std::size_t{0}, true));
}

TEST(UnitOptions, FreeMovesOnAHugeMapStopShortAtTheLimitOnCells) {
  std::string rows;
  for (int row = 0; row < 100; ++row) rows += "'" + std::string(100, '.') + "',";
  Play play(caster_with(
      "target = 'point'\narea = 1", "",
      "[attribute.move_ap]\ndefault = 0\n[rules]\nturns = true\n[map]\nmovement = 'cells'\nrows = [" + rows +
          "]"));
  const UnitOptions options = ask_about_first(play).options;
  EXPECT_THAT(options.move.cells, SizeIs(limits::max_option_cells));
  EXPECT_TRUE(options.move.is_cut && options.abilities.at(0).is_cut);
  EXPECT_EQ(options.abilities.at(0).cells.at(0), (MapCell{0, 0}));
}

TEST(UnitOptions, AKindOfCommandThatPlayersMayNotSendHasNoOptions) {
  Play play(corridor("[2, 0]"));
  const UnitOptions none = ask_about_first(play, bit(CommandKind::end_turn)).options;
  EXPECT_THAT((std::array{none.move.verdict, none.attack.verdict, none.abilities.at(0).verdict}),
              ::testing::Each(Verdict::not_for_players));
  const ActionOptions on_units = ask_about_first(play, bit(CommandKind::cast)).options.abilities.at(0);
  EXPECT_EQ(std::pair(on_units.targets.size(), on_units.cells.size()),
            std::pair(std::size_t{1}, std::size_t{0}));
  const ActionOptions at_points = ask_about_first(play, bit(CommandKind::cast_at)).options.abilities.at(0);
  EXPECT_EQ(std::pair(at_points.targets.size(), at_points.cells.size()),
            std::pair(std::size_t{0}, std::size_t{7}));
}

TEST(Facts, GiveAnAbilitysKeysInTicksAndOnlyThePlayersKindsOfCommand) {
  const Play play(
      caster_with("target = 'point'\nrange = 7\narea = 1.5\nmana = 20\ncooldown = '2s'\ncast_time = '0.5s'"));
  const Facts facts = facts_of(play.battle.rules(), bit(CommandKind::move) | bit(CommandKind::salt));
  const AbilityFacts expected{.aim = AimKind::point,
                              .range = Fixed::whole(7),
                              .area = {1500},
                              .mana = Fixed::whole(20),
                              .cooldown = Duration::ticks(60),
                              .cast_time = Duration::ticks(15),
                              .effects = {EffectId{0}}};
  EXPECT_TRUE(facts.abilities.at(0) == expected);
  EXPECT_EQ(facts.effects.at(0).duration, Duration::permanent());
  EXPECT_EQ(facts.player_commands, bit(CommandKind::move));
}

TEST(Facts, GiveAZonesTimesInTicks) {
  const Play play(
      caster_with("[effect.rain]\n[[zone]]\neffect = 'rain'\n[[zone]]\neffect = 'rain'\nafter = "
                  "'1s'\nduration = '2s'\nevery = '5s'"));
  EXPECT_TRUE(facts_of(play.battle.rules()).zones == (std::vector<ZoneFacts>{{0, 0, 0}, {30, 60, 150}}));
}

}  // namespace
}  // namespace phalanx::sim::testing
