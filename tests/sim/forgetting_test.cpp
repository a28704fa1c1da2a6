#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "phalanx/sim/component.hpp"
#include "phalanx/sim/registry.hpp"
#include "phalanx/sim/rules.hpp"
#include "phalanx/sim/upgrade.hpp"
#include "phalanx/sim/view.hpp"
#include "sim/dice.hpp"
#include "sim/play.hpp"
#include "sim/random_battle.hpp"
#include "sim/seeds.hpp"
#include "tables/id_index.hpp"

namespace phalanx::sim::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

bool is_on_roster(const Battle& battle, Cell unit) {
  return std::ranges::binary_search(battle.tables().roster.id.cells(), unit);
}

TEST(IdIndex, FindsEachIdAsIdsComeAndGo) {
  Dice dice(1);
  IdIndex found;
  std::vector<Cell> ids;
  for (Cell last = 0; last < 2000;) {
    const std::vector<Cell> before = ids;
    if (dice.one_in(6)) std::erase_if(ids, [&](Cell id) { return id > 9 && !dice.one_in(4); });
    const bool lost_none = ids == before;
    for (std::int32_t more = dice.between(0, 30); more > 0; --more) ids.push_back(++last);
    ASSERT_EQ(found.follow(ids), lost_none);
    for (Cell id = -1; id <= last + 1; ++id) {
      const auto row = std::ranges::lower_bound(ids, id);
      ASSERT_EQ(found.entry_of(id), row != ids.end() && *row == id ? row - ids.begin() + 1 : 0) << id;
    }
  }
}

/// The hive summons a wasp on every tick, so the wasp of tick `t` is unit `t + 2`. Each deals 1 as it is
/// dismissed, a tick later.
std::string wasps(std::string_view rules) {
  return R"(ticks = 9000
spawn = [{ unit = "hive", team = 1, at = [0, 0] }, { unit = "post", team = 2, at = [3, 0] }]
unit.hive = { passives = ["brood"] }
unit.post = { max_hp = 100000 }
unit.wasp = { radius = 0, passives = ["sting"] }
effect.brood.components = [{ kind = "periodic", every = "1 tick", do = [{ summon = "wasp", duration = "1 tick" }] }]
effect.sting.components = [{ kind = "trigger", on = "death", do = [{ damage = 1, to = "enemies" }] }]
[rules]
)" + std::string(rules);
}

TEST(Forgetting, ABattleKeepsItsWholeRosterUntilTheDeadAreMany) {
  Play play(wasps(""));
  play.to(4096);
  EXPECT_EQ(play.battle.tables().roster.rows(), 4098U);
  EXPECT_EQ(play.battle.tables().forgotten.rows(), 0U);
  // Before tick 4104 wasp 4105 lives, and the post still names 4104 as the last that hurt it.
  play.to(4104);
  EXPECT_THAT(play.battle.state().column("roster", "id"), ElementsAre(1, 2, 4104, 4105, 4106));
  EXPECT_THAT(play.battle.state().column("forgotten", "count"), ElementsAre(4101));
  EXPECT_EQ(play.battle.tables().forgotten.total_dealt(0), 4'101'000);
}

TEST(Forgetting, AMatchFromTheRevisionBeforeItKeepsItsWholeRoster) {
  const Play play(wasps("max_remembered = 0"));
  State older = schema_at_revision(*play.scenario.rules, 2);
  older.copy_by_name(play.battle.state());
  Result<Battle> battle = upgrade(play.scenario.rules, older, 2);
  ASSERT_TRUE(battle) << battle.error().message;
  while (battle->tick().count < 40) battle->step();
  EXPECT_EQ(battle->tables().roster.rows(), 42U);
  EXPECT_EQ(battle->tables().units.rows(), 3U);
}

TEST(Forgetting, NoIdIsUsedAgainAndACommandForAForgottenUnitIsRefused) {
  Play play(wasps("max_remembered = 0"));
  play.to(100);
  for (Cell id = 2; const Event& summon : play.events_of(EventKind::summon))
    ASSERT_EQ(summon.target, UnitId{++id});
  ASSERT_FALSE(is_on_roster(play.battle, 3));
  EXPECT_EQ(play.send({.kind = CommandKind::stop, .unit = UnitId{3}}), Verdict::no_such_unit);
  EXPECT_EQ(play.send({.kind = CommandKind::apply, .unit = UnitId{2}, .target = UnitId{3}}),
            Verdict::no_target);
}

TEST(Forgetting, ABattleGoesOnFromAnyIdUpToTheLastSafeOne) {
  Play play(wasps("max_remembered = 0"));
  play.to(20);
  State state = play.battle.state();
  const auto add = [&](std::string_view name, std::string_view column, Cell more) {
    Table& table =
        *std::ranges::find(state.tables, name, [](const Table& each) { return each.schema().name; });
    table.edit(table.find_column(column).value_or(0)).front() += more;
  };
  add("teams", "places_taken", limits::last_safe_id - 122);
  EXPECT_FALSE(Battle::restore(play.scenario.rules, state));
  add("forgotten", "count", limits::last_safe_id - 122);
  Result<Battle> battle = Battle::restore(play.scenario.rules, state);
  ASSERT_TRUE(battle) << battle.error().message;
  while (!battle->is_over()) battle->step();
  EXPECT_EQ(battle->outcome().ending, Ending::overloaded);
  EXPECT_EQ(battle->tick(), Tick{121});
  EXPECT_THAT(battle->state().column("units", "id"), ElementsAre(1, 2, limits::last_safe_id + 1));
}

TEST(Forgetting, ASnapshotWhoseCellNamesAForgottenUnitIsRefused) {
  Play play(wasps("max_remembered = 0"));
  play.to(20);
  State state = play.battle.state();
  Table& units =
      *std::ranges::find(state.tables, "units", [](const Table& each) { return each.schema().name; });
  units.set(units.find_column("target").value_or(0), 0, 3);
  const Result<Battle> battle = Battle::restore(play.scenario.rules, state);
  ASSERT_FALSE(battle);
  EXPECT_THAT(battle.error().message, ::testing::HasSubstr("units.target names a forgotten unit"));
}

TEST(Forgetting, ALineOfSummonsKeepsOnlyItsLastSummoners) {
  Play play(R"(ticks = 200
spawn = [{ unit = "cell", team = 1, at = [0, 0] }]
unit.cell = { power = 7, passives = ["divide"] }
effect.divide.components = [
  { kind = "periodic", every = "9 ticks", do = [{ summon = "cell" }, { dismiss = true }] },
  { kind = "modifier", attribute = "armor", add = "summoner.power", live = true },
]
rules = { max_remembered = 0 }
)");
  // Unit 12 is born on tick 99. Its summoner has a row of `departed`, and so keeps a summoner of its own.
  play.to(104);
  EXPECT_THAT(play.battle.state().column("roster", "id"), ElementsAre(1, 10, 11, 12));
  EXPECT_THAT(play.battle.state().column("roster", "summoner"), ElementsAre(0, 9, 10, 11));
  EXPECT_EQ(play.value(12, "armor"), "7");
}

TEST(Forgetting, ATeamWhoseOnlyFightersAreForgottenHasStillLost) {
  Play play(R"(ticks = 100
spawn = [
  { unit = "nest", team = 1, at = [0, 0] },
  { unit = "guard", team = 2, at = [50, 0] },
  { unit = "guard", team = 3, at = [90, 0] },
]
command = [{ tick = 1, unit = 1, apply = "hatch" }, { tick = 20, unit = 3, apply = "leave" }]
unit.nest = { prop = true }
unit.guard = {}
effect.hatch = { duration = "instant", components = [{ kind = "trigger", on = "apply", do = [{ summon = "guard", duration = "2 ticks" }] }] }
effect.leave = { duration = "instant", components = [{ kind = "trigger", on = "apply", do = [{ dismiss = true }] }] }
rules = { max_remembered = 0, victory = "count(allies) == 0 and time > 0.5" }
)");
  play.to(100);
  EXPECT_FALSE(is_on_roster(play.battle, 4));
  EXPECT_EQ(play.battle.outcome().winner, Team{1});
  EXPECT_EQ(play.battle.tick(), Tick{16});
}

/// It notes the first unit that hits its holder.
class Grudge : public Component {
 public:
  explicit Grudge(ComponentSetup& setup) : foe_(setup.slot<UnitId>()) { setup.listen(Signal::damage_taken); }

  void react(Instance& instance, const Occurrence& occurrence) const override {
    if (instance.get(foe_) == UnitId::none) instance.set(foe_, occurrence.other);
  }

 private:
  Slot<UnitId> foe_;
};

TEST(Forgetting, AUnitInAComponentsSlotIsKept) {
  Registry registry;
  registry.add_component<Grudge>("grudge");
  Play play("command = [{ tick = 1, unit = 2, apply = 'grudge' }]\n" + wasps("max_remembered = 0") +
                "\n[effect.grudge]\ncomponents = [{ kind = 'grudge' }]",
            registry);
  play.to(40);
  EXPECT_TRUE(is_on_roster(play.battle, 3));
  EXPECT_FALSE(is_on_roster(play.battle, 4));
}

TEST(Forgetting, ChangesNothingElseInARandomBattle) {
  std::int64_t forgotten = 0;
  for (const std::uint64_t base : {std::uint64_t{0}, RandomBattle::on_a_map}) {
    for_each_seed([&](std::uint64_t seed) {
      const RandomBattle random(base + seed, RandomBattle::Armies::different);
      // Under fog the computer scouts by what its team remembers.
      if (random.has_fog()) return;
      std::string text = random.scenario(false);
      Play forgets(text);
      Play keeps(text.insert(text.find("max_remembered = ") + 17, "1000 # "));
      while (!keeps.battle.is_over()) {
        const std::vector<Command> commands = random.commands(keeps.battle, false);
        ASSERT_EQ(forgets.battle.step(commands).events, keeps.battle.step(commands).events);
      }
      for (const Table& table : keeps.battle.state().tables) {
        const std::string& name = table.schema().name;
        EXPECT_TRUE(name == "roster" || name == "forgotten" || table == *forgets.battle.state().find(name))
            << name;
      }
      forgotten += keeps.battle.tables().roster.rows() - forgets.battle.tables().roster.rows();
    });
  }
  EXPECT_GT(forgotten, 100);
}

TEST(Forgetting, UnderFogATeamKeepsTheLatestOfTheDeadThatItKnows) {
  Play play(wasps("max_remembered = 4\nfog = true"));
  play.to(800);
  const TeamView view(play.battle.rules().catalog, play.battle.state(), Team{1});
  // Before tick 800 the last two to have died are the wasps of ticks 797 and 798.
  EXPECT_THAT(view.state().column("roster", "id"), ElementsAre(1, 2, 799, 800, 801, 802));
  EXPECT_THAT(view.state().column("forgotten", "count"), IsEmpty());
  EXPECT_EQ(view.to_battle(UnitId{802}), UnitId{802});
  EXPECT_EQ(view.to_battle(UnitId{3}), unknown_unit);
  EXPECT_EQ(view.to_view(UnitId{3}), unknown_unit);
  EXPECT_LT(play.battle.tables().roster.rows(), 16U);
}

TEST(Forgetting, UnderFogAnEnemyThatWasForgottenComesBackUnderANewNumber) {
  Play play(R"(
spawn = [{ unit = "post", team = 1, at = [0, 0] }, { unit = "scout", team = 2, at = [4, 0] }]
command = [{ tick = 1, unit = 2, move = [7, 0] }, { tick = 10, unit = 2, move = [4, 0] }]
unit.post = { vision = 5 }
unit.scout = { vision = 1, move_speed = 30 }
rules = { fog = true, max_remembered = 0 }
)");
  TeamView view(play.battle.rules().catalog, play.battle.state(), Team{1});
  const auto listed_on = [&](std::int32_t tick) {
    play.to(tick);
    view.follow(play.battle.state());
    return view.state().column("roster", "id");
  };
  EXPECT_THAT(listed_on(7), ElementsAre(1, 2));
  EXPECT_THAT(listed_on(8), ElementsAre(1));
  EXPECT_THAT(listed_on(13), ElementsAre(1, 3));
  EXPECT_EQ(view.to_battle(UnitId{3}), UnitId{2});
}

}  // namespace
}  // namespace phalanx::sim::testing
