#include <gmock/gmock.h>

#include "sim/play.hpp"

namespace phalanx::sim::testing {
namespace {

std::string one_unit_with(const std::string& effects) {
  return R"(ticks = 40
spawn = [{ unit = "a", team = 1, at = [0, 0] }]
command = [{ tick = 1, unit = 1, apply = "loop" }]
[unit.a]
)" + effects;
}

std::int32_t dropped(const Play& play) { return play.battle.tables().clock.dropped_reactions[0]; }
std::int32_t refused(const Play& play) { return play.battle.tables().clock.refused_at_limits[0]; }

TEST(Limits, AnEffectThatAppliesItselfStopsAtTheCapOnReactions) {
  for (const std::string event : {"apply", "expire"}) {
    Play play(one_unit_with(R"([effect.loop]
duration = "instant"
components = [{ kind = "trigger", on = ")" +
                            event + R"(", do = [{ apply = "loop" }, { attribute = "power", add = 1 }] }])"));
    play.to(2);
    EXPECT_EQ(play.value(1, "power"), "256") << event;
    EXPECT_EQ(dropped(play), 2);
  }
}

TEST(Limits, ABusyBattleDropsNothing) {
  Play play(
      R"(spawn = [{ unit = "a", team = 1, at = [0, 0], count = 2000, spacing = [0, 0], attack = 1, radius = 0 },
  { unit = "a", team = 2, at = [1, 0], max_hp = 5000, passives = ["thorns"] }]
[unit.a]
[effect.thorns]
components = [{ kind = "trigger", on = "damage_taken", do = [{ damage = 1, to = "other" }] }])");
  play.to(1);
  EXPECT_EQ(play.value(2001, "hp"), "3000");
  EXPECT_EQ(play.value(2000, "hp"), "99");
  EXPECT_EQ(dropped(play), 0);
}

TEST(Limits, InstancesThatBreedFillTheirHolderAndNoMore) {
  Play play(one_unit_with(R"([effect.loop]
stacking = "independent"
components = [{ kind = "periodic", every = "1 tick", do = [{ apply = "loop" }] }])"));
  play.to(16);
  EXPECT_EQ(play.battle.tables().effects.rows(), 16'384U);
  EXPECT_EQ(refused(play), 16'384);
}

TEST(Limits, SummonsThatSummonFillTheirTeamAndNoMore) {
  Play play(one_unit_with(R"([unit.b]
passives = ["loop"]
[effect.loop]
components = [{ kind = "periodic", every = "1 tick", do = [{ summon = "b", count = 3 }] }])"));
  play.to(10);
  EXPECT_EQ(play.battle.tables().units.rows(), 1U + 4096U);
  EXPECT_GT(refused(play), 0);
  EXPECT_FALSE(play.battle.is_over());
}

TEST(Limits, StacksStopAtTenThousand) {
  Play play(one_unit_with(R"([effect.loop]
stacking = "stack"
components = [{ kind = "trigger", on = "apply", do = [{ apply = "loop" }] },
  { kind = "periodic", every = "1 tick", do = [{ apply = "loop" }] },
  { kind = "modifier", attribute = "power", add = 2000000 }, { kind = "modifier", attribute = "armor", add = -1 },
  { kind = "modifier", attribute = "armor", multiply = 2000000 }])"));
  play.to(40);
  EXPECT_EQ(play.battle.tables().effects.stacks[0], 10'000);
  EXPECT_EQ(play.value(1, "power"), "2147483.647");
  EXPECT_EQ(play.value(1, "armor"), "-2147483.647");
}

TEST(Limits, ABattleWhoseWorkGrowsWithoutBoundEndsOverloaded) {
  Play play(one_unit_with(R"([effect.loop]
stacking = "independent"
components = [{ kind = "periodic", every = "1 tick", do = [{ apply = "loop" }, { damage = 0.001 }] },
  { kind = "trigger", on = "damage_taken", if = "holder.stacks(loop) < 0", do = [] }])"));
  play.to(40);
  EXPECT_EQ(play.battle.outcome().ending, Ending::overloaded);
  EXPECT_EQ(play.battle.outcome().winner, Team::none);
}

TEST(Limits, SummonsThatDieAndSummonForeverEndOverloadedOnlyIfAllAreRemembered) {
  const std::string endless =
      R"(spawn = [{ unit = "a", team = 1, at = [0, 0] }, { unit = "a", team = 1, at = [9, 0], hp = 1 }]
[unit.a]
hp = 0
radius = 0
passives = ["loop"]
[effect.loop]
components = [{ kind = "trigger", on = "death", do = [{ summon = "a", count = 9 }] }]
)";
  Play keeps(endless + "[rules]\nmax_remembered = 2000000");
  keeps.battle.report_events(false);
  keeps.to(1000);
  EXPECT_EQ(keeps.battle.outcome().ending, Ending::overloaded);
  Play forgets(endless);
  forgets.battle.report_events(false);
  forgets.to(keeps.battle.tick().count + 10);
  EXPECT_EQ(forgets.battle.outcome().ending, Ending::running);
  EXPECT_GT(forgets.battle.tables().teams.units_born(), limits::rows);
}

TEST(Limits, TenThousandDebuffsOnOneBossAreNoOverload) {
  Play play(
      R"(spawn = [{ unit = "a", team = 1, at = [0, 0], count = 10000, spacing = [0, 0], attack = 0.001, radius = 0 },
  { unit = "a", team = 2, at = [1, 0], max_hp = 1000000, passives = ["wrath"] }]
[unit.a]
on_hit = ["sting"]
[effect.sting]
per_source = true
components = [{ kind = "segmented_damage", total = 4 }]
[effect.wrath]
components = [{ kind = "trigger", on = "damage_taken", do = [{ attribute = "power", add = 1 }] }, { kind = "shield", amount = 10 }])");
  play.to(17);
  EXPECT_EQ(play.value(10'001, "hp"), "980000");
  EXPECT_EQ(play.value(10'001, "power"), "30000");
}

TEST(Limits, TheLargestValuesAtTheEdgesOfTheFieldSaturate) {
  Play play(R"(ticks = 60
spawn = [{ unit = "a", team = 1, at = [-1000000, -1000000], count = 3, spacing = [0, 0] },
  { unit = "a", team = 2, at = [1000000, 1000000], count = 3, spacing = [0, -0.001] }]
[unit.a]
max_hp = 2000000
attack = 2000000
attack_speed = 2000000
lifesteal = 2000000
range = 2000000
vision = 2000000
radius = 2000000
move_speed = 2000000
hp_regen = -2000000
duration_dealt = 2000000
duration_taken = 2000000
on_hit = ["vast"]
[effect.vast]
duration = "100000000 ticks"
stacking = "stack"
components = [{ kind = "shield", amount = 2000000 }, { kind = "modifier", attribute = "radius", percent = 2000000 },
  { kind = "periodic_damage", every = "1 tick", per_second = 2000000 }, { kind = "aura", radius = 2000000, effect = "vast" }])");
  play.to(60);
  EXPECT_TRUE(play.battle.is_over());
  EXPECT_GT(play.battle.tables().roster.total_dealt(0), Fixed::max_raw);
  EXPECT_GT(play.battle.tables().clock.refused_at_limits[0], 0);
}

TEST(Limits, AnAmountThatIsHeldAtTheHighestNumberIsCountedAndNamesItsEffect) {
  for (const std::string component :
       {R"({ kind = "modifier", attribute = "max_hp", multiply = 100000 })",
        R"({ kind = "trigger", on = "apply", do = [{ attribute = "power", add = 2000000 }] })",
        R"({ kind = "trigger", on = "apply", do = [{ heal = "holder.power * 9" }] })",
        R"({ kind = "shield", amount = 2000000 }, { kind = "shield", amount = 2000000 })"}) {
    Play play(R"(spawn = [{ unit = "a", team = 1, at = [0, 0], power = 2000000 }]
command = [{ tick = 1, unit = 1, apply = "vast" }]
[unit.a]
[effect.vast]
components = [)" +
              component + "]");
    play.to(5);
    EXPECT_EQ(play.battle.tables().clock.refused_at_limits[0], 1) << component;
    const Event expected{.kind = EventKind::limit,
                         .target = UnitId{1},
                         .effect = EffectId{0},
                         .subject = number(Limit::amount),
                         .amount = Fixed::whole(1)};
    EXPECT_EQ(play.events_of(EventKind::limit), std::vector{expected}) << component;
  }
}

TEST(Limits, HugeCountsAreRefusedAtLoadByName) {
  const auto spawning = [](const std::string& spawns) {
    return complaints_about("spawn = [" + spawns + "]\n[unit.a]\n");
  };
  EXPECT_THAT(spawning(R"({ unit = "a", team = 1, at = [0, 0], count = 9000000000 })"),
              ::testing::HasSubstr("'count' must be from 0 to 2000000"));
  EXPECT_THAT(
      spawning(
          R"({ unit = "a", team = 1, at = [0, 0], count = 2000000, columns = 999 }, { unit = "a", team = 2, at = [0, 0] })"),
      ::testing::HasSubstr("makes 2000001 units, and the limit is 2000000"));
  EXPECT_THAT(spawning(R"({ unit = "a", team = 1, at = [0, 0], count = 9, spacing = [0, 200000] })"),
              ::testing::HasSubstr("past the edge of the field"));
  EXPECT_THAT(spawning(R"({ unit = "a", team = 1, at = [1000001, 0] })"),
              ::testing::HasSubstr("from -1000000 to 1000000"));
  EXPECT_THAT(spawning(R"({ unit = "a", team = 1, at = [0, 0], attack = 2000000.001 })"),
              ::testing::HasSubstr("2000000"));
}

}  // namespace
}  // namespace phalanx::sim::testing
