#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <ranges>
#include <set>

#include "map/field_of_view.hpp"
#include "map/sight.hpp"
#include "phalanx/sim/rules.hpp"
#include "phalanx/sim/view.hpp"
#include "sim/play.hpp"
#include "sim/random_battle.hpp"
#include "sim/seeds.hpp"
#include "view/table_view.hpp"

namespace phalanx::sim::testing {
namespace {

using ::testing::ElementsAre;

/// Calls `check(battle, view, report)` for both teams after each tick of the random battles that have fog.
template <class Check>
void watch_views(Check check) {
  for (const std::uint64_t base : {std::uint64_t{0}, RandomBattle::on_a_map}) {
    for_each_seed([&](std::uint64_t seed) {
      const RandomBattle random(base + seed, RandomBattle::Armies::different);
      if (!random.has_fog()) return;
      SCOPED_TRACE(base == 0 ? "on a field" : "on a map");
      Play play(random.scenario(false));
      const Battle& battle = play.battle;
      std::array views{TeamView(battle.rules().catalog, battle.state(), Team{1}),
                       TeamView(battle.rules().catalog, battle.state(), Team{2})};
      while (!battle.is_over() && !::testing::Test::HasFailure()) {
        const TickReport& report = play.battle.step(random.commands(battle, false));
        if (battle.outcome().ending == Ending::overloaded) return;
        SCOPED_TRACE("tick " + std::to_string(battle.tick().count));
        for (TeamView& view : views) {
          view.follow(battle.state());
          check(battle, view, report);
        }
      }
    });
  }
}

TEST(Views, OneThatFollowsTheBattleIsTheOneMadeFromItsStateAlone) {
  watch_views([](const Battle& battle, const TeamView& view, const TickReport& report) {
    const TeamView fresh(battle.rules().catalog, battle.state(), view.team());
    const std::vector<Difference> differences = diff(view.state(), fresh.state());
    ASSERT_TRUE(differences.empty()) << differences.front().table << "." << differences.front().column;
    ASSERT_EQ(view.hash(), hash(fresh.state()));
    ASSERT_EQ(view.events(battle.state(), report.events), fresh.events(battle.state(), report.events));
    for (const Table& table : view.state().tables) ASSERT_TRUE(table.is_sorted()) << table.schema().name;
  });
}

TEST(Views, HaveJustTheUnitsThatAreSeenAndListJustThoseThatAreRemembered) {
  std::size_t unseen = 0;
  watch_views([&](const Battle& battle, const TeamView& view, const TickReport& /*report*/) {
    const UnitTable& all = battle.tables().units;
    const Tables& shown = view.tables();
    const SightingTable& sightings = shown.fog_tables->sightings;
    std::set<std::tuple<UnitId, Cell, Cell>> expected;
    std::set<std::tuple<UnitId, Cell, Cell>> found;
    for (Row row = 0; row < all.rows(); ++row) {
      if ((all.seen_by[row] & sight_bit(view.team())) != 0)
        expected.emplace(all.id[row], all.x[row].raw, all.y[row].raw);
    }
    for (Row row = 0; row < shown.units.rows(); ++row) {
      found.emplace(view.to_battle(shown.units.id[row]), shown.units.x[row].raw, shown.units.y[row].raw);
      const auto [known, end] =
          sightings.table().find_rows(std::array{number(view.team()), number(shown.units.id[row])});
      ASSERT_TRUE(known < end && sightings.status[known] == Sighting::in_sight);
    }
    ASSERT_EQ(found, expected);
    ASSERT_EQ(std::ranges::count(shown.fog_tables->sightings.status.cells(), number(Sighting::in_sight)),
              shown.units.rows());
    ASSERT_TRUE(std::ranges::equal(shown.roster.id.cells(), sightings.number.cells()));
    // Until a team has forgotten any, its numbers have no gaps.
    const Cell seen = shown.fog_tables->viewers.units_seen[0];
    ASSERT_TRUE(battle.rules().settings.max_remembered < seen ||
                std::ranges::equal(sightings.number.cells(), std::views::iota(1, seen + 1)));
    unseen += all.rows() - shown.units.rows();
  });
  EXPECT_GT(unseen, 1000U);
}

TEST(Fog, NoUnitHasATargetThatItsTeamDoesNotSee) {
  watch_views([](const Battle& battle, const TeamView& view, const TickReport& /*report*/) {
    const UnitTable& units = battle.tables().units;
    for (Row row = 0; row < units.rows(); ++row) {
      const auto [target, end] = units.table().find_rows(std::array{number(units.target[row])});
      if (units.allegiance[row] == view.team() && target < end) {
        ASSERT_NE(units.seen_by[target] & sight_bit(view.team()), 0U);
      }
    }
  });
}

TEST(Fog, AFieldOfViewHasTheCellsToWhichTheLineIsClear) {
  std::size_t hidden = 0;
  for_each_seed([&](std::uint64_t seed) {
    const Play play(
        RandomBattle(RandomBattle::on_a_map + seed, RandomBattle::Armies::different).scenario(false));
    const Board board(*play.battle.rules().catalog.map);
    const Fixed vision = board.cell_size * Fixed{3500 + static_cast<std::int32_t>(seed % 8) * 500};
    FieldsOfView fields;
    board.whole().for_each([&](MapCell from) {
      std::set<std::size_t> seen;
      for (const CellRun& run : fields.runs(fields.find(board, from, vision))) {
        for (std::int32_t column = run.first; column <= run.last; ++column)
          seen.insert(board.index_of({column, run.row}));
      }
      board.whole().for_each([&](MapCell to) {
        const std::int64_t apart = distance_squared(board.metric(), board.centre(from), board.centre(to));
        const bool is_beside = apart <= squared(board.cell_size) * (board.on_cells() ? 4 : 9) / 4;
        const bool is_clear = is_line_clear(board, board.centre(from), board.centre(to),
                                            board.blocking(Blocks::sight), std::array{board.centre(to)});
        ASSERT_EQ(seen.contains(board.index_of(to)), is_beside || (apart <= squared(vision) && is_clear))
            << from.column << "," << from.row << " to " << to.column << "," << to.row;
        hidden += apart <= squared(vision) && !is_clear ? 1 : 0;
      });
    });
  });
  EXPECT_GT(hidden, 10'000U);
}

constexpr std::string_view scouts = R"(
spawn = [
  { unit = "scout", team = 2, at = [50, 0] },
  { unit = "scout", team = 2, at = [4, 0], items = ["map"], passives = ["plan", "banner"] },
  { unit = "scout", team = 1, at = [0, 0], items = ["map"], passives = ["plan"] },
]
rules = { fog = true }
attribute.gold = { default = 7, private = true }
effect.plan = { private = true }
effect.banner = {}
item.map = {}
ability.wave = { auto = false, cooldown = "9s" }
unit.scout = { vision = 5, move_speed = 30, abilities = ["wave"] }
)";

TEST(Views, ShowASeenEnemyButNotWhatIsItsOwnBusiness) {
  Play play{std::string(scouts)};
  play.send({.kind = CommandKind::cast, .unit = UnitId{2}});
  const TeamView view(play.battle.rules().catalog, play.battle.state(), Team{1});
  EXPECT_THAT(view.state().column("roster", "team"), ElementsAre(1, 2));
  EXPECT_THAT(view.state().column("units", "x"), ElementsAre(0, 4000));
  EXPECT_THAT(view.state().column("units", "value.gold"), ElementsAre(7000, 0));
  EXPECT_THAT(view.state().column("effects", "holder"), ElementsAre(1, 2));
  EXPECT_THAT(view.state().column("effects", "uid"), ElementsAre(1, 2));
  EXPECT_EQ(view.tables().effects.effect[1], EffectId{play.battle.rules().catalog.effects.find("banner")});
  EXPECT_THAT(view.state().column("cooldowns", "unit"), ElementsAre(1));
  EXPECT_THAT(view.state().column("inventory", "unit"), ElementsAre(1));
  EXPECT_THAT(view.state().column("teams", "seed_low"), ElementsAre(0, 0));
  EXPECT_THAT(view.state().column("teams", "places_taken"), ElementsAre(1, 0));
  EXPECT_EQ(view.to_battle(UnitId{1}), UnitId{3});
  EXPECT_EQ(view.to_battle(UnitId{3}), unknown_unit);
  EXPECT_EQ(view.to_view(UnitId{1}), unknown_unit);
}

TEST(Views, RememberWhereAnEnemyLeftSightAndGiveItItsOldNumberBack) {
  Play play{std::string(scouts)};
  // It walks 1 a tick, so it stands at 5 on tick 1 and is gone on tick 2.
  play.send({.kind = CommandKind::move, .unit = UnitId{2}, .point = at(8, 0)});
  play.to(4);
  TeamView view(play.battle.rules().catalog, play.battle.state(), Team{1});
  const SightingTable& sightings = view.tables().fog_tables->sightings;
  EXPECT_THAT(view.state().column("units", "id"), ElementsAre(1));
  EXPECT_EQ(sightings.status[1], Sighting::out_of_sight);
  EXPECT_EQ(sightings.left_tick[1], Tick{2});
  EXPECT_EQ(sightings.x[1], Fixed::whole(5));

  // Each scout sees the other, and marches on it.
  play.send({.kind = CommandKind::move, .unit = UnitId{2}, .point = at(3, 0)});
  play.to(7);
  view.follow(play.battle.state());
  EXPECT_THAT(view.state().column("units", "id"), ElementsAre(1, 2));
  EXPECT_THAT(view.state().column("effects", "uid"), ElementsAre(1, 2));
}

/// Unit 2 goes over to team 2 on tick 1, far from unit 1.
constexpr std::string_view desertion = R"(
spawn = [
  { unit = "post", team = 1, at = { cell = [0, 0] } },
  { unit = "walker", team = 1, at = { cell = [9, 0] } },
  { unit = "post", team = 2, at = { cell = [11, 2] } },
]
command = [{ tick = 1, unit = 3, apply = "turned", target = 2 }]
rules = { fog = true }
map.rows = ["............", "........####", "............"]
unit.post = { vision = 2 }
unit.walker = { vision = 2, move_speed = 3 }
effect.turned = { duration = "60s", components = [{ kind = "convert" }] }
effect.curse = { duration = "60s" }
)";

TEST(Views, ShowAConvertsRouteOnlyToTheTeamThatItFightsFor) {
  Play play{std::string(desertion)};
  play.to(1);
  const Point goal = play.battle.rules().catalog.map->centre({9, 2});
  ASSERT_EQ(play.send({.kind = CommandKind::move, .unit = UnitId{2}, .point = goal}), Verdict::done);
  const auto corners_shown_to = [&](Team team) {
    return TeamView(play.battle.rules().catalog, play.battle.state(), team)
        .tables()
        .map_tables->waypoints.rows();
  };
  EXPECT_EQ(corners_shown_to(Team{1}), 0U);
  EXPECT_GT(corners_shown_to(Team{2}), 2U);
}

TEST(Views, DoNotNameAConvertThatActsInTheDark) {
  Play play{std::string(desertion)};
  play.to(1);
  const Catalog& catalog = play.battle.rules().catalog;
  ASSERT_EQ(play.send({.kind = CommandKind::apply,
                       .unit = UnitId{2},
                       .target = UnitId{1},
                       .subject = catalog.effects.find("curse")}),
            Verdict::done);
  const TeamView view(catalog, play.battle.state(), Team{1});
  EXPECT_THAT(view.state().column("effects", "holder"), ElementsAre(1));
  EXPECT_THAT(view.state().column("effects", "source"), ElementsAre(0));
}

TEST(Fog, ACommandThatNamesAnUnseenUnitIsAnsweredLikeOneThatNamesNone) {
  for (const UnitId named : {UnitId{1}, UnitId{99}}) {
    Play play{std::string(scouts) + "attribute.attack.default = 1\n"};
    const Command own{.sender = Team{1}, .unit = UnitId{3}, .target = named};
    const auto as = [](Command command, CommandKind kind) {
      command.kind = kind;
      return command;
    };
    EXPECT_EQ(play.send(as(own, CommandKind::attack)), Verdict::no_target);
    EXPECT_EQ(play.send(as(own, CommandKind::cast)), Verdict::no_target);
    EXPECT_EQ(play.send({.kind = CommandKind::stop, .sender = Team{1}, .unit = named}),
              Verdict::no_such_unit);
    EXPECT_EQ(play.send({.kind = CommandKind::stop, .sender = Team{1}, .units = {UnitId{3}, named}}),
              Verdict::done);
  }
}

TEST(Views, OfLargeArmiesThatFollowTheBattleAreThoseMadeFromItsStateAlone) {
  Play play(R"(
spawn = [
  { unit = "fighter", team = 1, at = [0, 0], count = 300, columns = 10 },
  { unit = "fighter", team = 2, at = [15, 0], count = 300, columns = 10, armor = 5 },
  { unit = "fighter", team = 1, at = [-9, 0], count = 20, after = "20 ticks" },
]
rules = { fog = true }
unit.fighter = { max_hp = 20, attack = 10, attack_speed = 5, move_speed = 9, vision = 4 }
)");
  const Catalog& catalog = play.battle.rules().catalog;
  for (std::array views{TeamView(catalog, play.battle.state(), Team{1}),
                        TeamView(catalog, play.battle.state(), Team{2})};
       play.battle.tick().count < 60;) {
    play.battle.step({});
    for (TeamView& view : views) {
      view.follow(play.battle.state());
      ASSERT_EQ(view.hash(), hash(TeamView(catalog, play.battle.state(), view.team()).state()));
      const UnitTable& shown = view.tables().units;
      for (Row row = 0; row < shown.rows(); ++row) {
        const Row unit = play.row(number(view.to_battle(shown.id[row])));
        const UnitTable& all = play.battle.tables().units;
        ASSERT_EQ(shown.position(row), all.position(unit));
        ASSERT_EQ(shown.windup[row], all.allegiance[unit] == view.team() ? all.windup[unit] : Fixed{});
      }
    }
  }
  EXPECT_LT(play.battle.tables().units.rows(), 560U);
}

/// A table such as a later release might add.
struct MoraleTable : TypedTable {
  MoraleTable(State& state, Shown rows)
      : TypedTable(state, "morale", 1), unit(declare<UnitId>("unit", rows)) {}

  Column<UnitId> unit;
  Column<std::int32_t> undeclared = declare<std::int32_t>("undeclared");
  Column<std::int32_t> open = declare<std::int32_t>("open", Shown::to_all);
};

TEST(Views, HideANewColumnOrTableFromEnemiesUntilItsDeclarationSaysOtherwise) {
  const Play play{std::string(scouts)};
  Knowledge knowledge(Team{1});
  knowledge.read(play.battle.state(), true);
  const auto view_of = [&](Shown rows) {
    State battle;
    State view;
    MoraleTable truth(battle, rows);
    MoraleTable shown(view, rows);
    for (const std::int32_t unit : {1, 2, 3}) {
      const Row row = truth.append();
      truth.unit.set(row, UnitId{unit});
      truth.undeclared.set(row, 10 * unit);
      truth.open.set(row, 100 * unit);
    }
    TableView(shown.table(), play.battle.rules().catalog)
        .update(play.battle.state(), truth.table(), knowledge, true);
    return view;
  };
  EXPECT_THAT(view_of(Shown::to_own_team).column("morale", "open"), ElementsAre(300));
  const State with_enemies = view_of(Shown::to_all);
  EXPECT_THAT(with_enemies.column("morale", "undeclared"), ElementsAre(30, 0));
  EXPECT_THAT(with_enemies.column("morale", "open"), ElementsAre(300, 200));
}

}  // namespace
}  // namespace phalanx::sim::testing
