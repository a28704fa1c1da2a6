#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <set>

#include "sim/play.hpp"
#include "sim/random_battle.hpp"
#include "sim/seeds.hpp"

namespace phalanx::sim::testing {
namespace {

using Armies = RandomBattle::Armies;

/// Each seed serves twice: on an open field, and on a map.
template <class Check>
void for_each_battle_seed(Check check) {
  for_each_seed(check);
  SCOPED_TRACE("on a map");
  for_each_seed([&](std::uint64_t seed) { check(RandomBattle::on_a_map + seed); });
}

/// Calls `check(battle, report)` after each tick of a random battle.
template <class Check>
void watch(std::uint64_t seed, Check check) {
  const RandomBattle random(seed, Armies::different);
  Play play(random.scenario(false));
  while (!play.battle.is_over() && !::testing::Test::HasFailure()) {
    const TickReport& report = play.battle.step(random.commands(play.battle, false));
    if (play.battle.outcome().ending != Ending::overloaded) check(play.battle, report);
  }
}

TEST(Fairness, NegatingXAndSwappingTeamsGivesTheReflectionOnEveryTick) {
  for_each_battle_seed([](std::uint64_t seed) {
    const RandomBattle random(seed, Armies::different);
    Play plain(random.scenario(false));
    Play reflected(random.scenario(true));
    while (plain.battle.outcome().ending != Ending::overloaded) {
      ASSERT_EQ(without_ids(plain.battle, false), without_ids(reflected.battle, true))
          << "tick " << plain.battle.tick().count;
      if (plain.battle.is_over()) break;
      plain.battle.step(random.commands(plain.battle, false));
      reflected.battle.step(random.commands(reflected.battle, true));
    }
    EXPECT_EQ(plain.battle.outcome().ending, reflected.battle.outcome().ending);
  });
}

TEST(Fairness, AMirrorMatchIsItsOwnReflectionAndADraw) {
  for_each_battle_seed([](std::uint64_t seed) {
    const RandomBattle random(seed, Armies::mirrored);
    Play play(random.scenario(false));
    while (!play.battle.is_over()) {
      ASSERT_EQ(without_ids(play.battle, false), without_ids(play.battle, true))
          << "tick " << play.battle.tick().count;
      play.battle.step(random.commands(play.battle, false));
    }
    EXPECT_EQ(play.battle.outcome().winner, Team::none);
  });
}

TEST(Fairness, MirroredArmiesOfHundredsMarchMeetAndDieToTheLastUnit) {
  Play play(R"(include = [")" PHALANX_SOURCE_DIR R"(/tests/bench/field-rules.toml"]
team_seeds = [7, 7]
spawn = [
  { unit = "soldier", team = 1, at = [-20, 0], count = 120, columns = 6, spacing = [-1.1, 1.1], jitter = 0.4 },
  { unit = "soldier", team = 2, at = [20, 0], count = 120, columns = 6, spacing = [1.1, 1.1], jitter = 0.4 },
  { unit = "archer", team = 2, at = [30, 0], count = 40, columns = 2, spacing = [1, 1], jitter = 0.4 },
  { unit = "archer", team = 1, at = [-30, 0], count = 40, columns = 2, spacing = [-1, 1], jitter = 0.4 },
])");
  while (!play.battle.is_over()) {
    play.battle.step();
    ASSERT_EQ(without_ids(play.battle, false), without_ids(play.battle, true))
        << "tick " << play.battle.tick().count;
  }
  EXPECT_EQ(play.battle.outcome().ending, Ending::all_dead);
}

TEST(Fairness, TheOrderOfDifferentUnitsCommandsChangesNoHash) {
  for_each_battle_seed([](std::uint64_t seed) {
    const RandomBattle random(seed, Armies::different);
    Play first(random.scenario(false));
    Play second(random.scenario(false));
    while (!first.battle.is_over()) {
      std::vector<Command> commands = random.commands(first.battle, false);
      first.battle.step(commands);
      std::ranges::stable_sort(commands, std::greater(), &Command::unit);
      second.battle.step(commands);
      ASSERT_EQ(first.battle.hash(), second.battle.hash()) << "tick " << first.battle.tick().count;
    }
  });
}

TEST(Determinism, ATwinRestoredOnEveryTickNeverDiffers) {
  for_each_battle_seed([](std::uint64_t seed) {
    const RandomBattle random(seed, Armies::different);
    Play play(random.scenario(false));
    while (!play.battle.is_over()) {
      Result<Battle> twin = Battle::restore(play.scenario.rules, play.battle.state());
      ASSERT_TRUE(twin) << twin.error().message;
      const std::vector<Command> commands = random.commands(play.battle, false);
      const TickReport& report = play.battle.step(commands);
      ASSERT_EQ(twin->step(commands).events, report.events);
      ASSERT_EQ(twin->state(), play.battle.state()) << "tick " << play.battle.tick().count;
    }
  });
}

TEST(Determinism, LeavingEventsOutChangesNoHash) {
  for_each_battle_seed([](std::uint64_t seed) {
    const RandomBattle random(seed, Armies::different);
    Play quiet(random.scenario(false));
    quiet.battle.report_events(false);
    watch(seed, [&](const Battle& battle, const TickReport& /*report*/) {
      EXPECT_TRUE(quiet.battle.step(random.commands(quiet.battle, false)).events.empty());
      ASSERT_EQ(quiet.battle.hash(), battle.hash());
    });
  });
}

TEST(Determinism, TheOrderInWhichAnExecutorRunsJobsChangesNoHash) {
  struct Backwards : Executor {
    void run(std::size_t count, const std::function<void(std::size_t)>& job) const override {
      while (count > 0) job(--count);
    }
  } const backwards;
  const std::string field = R"(include = [")" PHALANX_SOURCE_DIR R"(/tests/bench/field-10k.toml"])";
  Play forward(field);
  Play backward(field);
  backward.battle.use_executor(backwards);
  for (std::int32_t tick = 1; tick <= 70; ++tick) {
    forward.battle.step();
    backward.battle.step();
    ASSERT_EQ(forward.battle.hash(), backward.battle.hash()) << "tick " << tick;
  }
}

TEST(Authority, ASeatsCommandNeverReachesAnotherSeatsUnit) {
  std::size_t refused = 0;
  for_each_battle_seed([&](std::uint64_t seed) {
    const RandomBattle random(seed, Armies::different);
    Play with(random.scenario(false));
    Play without(random.scenario(false));
    while (!with.battle.is_over()) {
      std::vector<Command> commands = random.commands(with.battle, false);
      const UnitTable& units = with.battle.tables().units;
      const auto trespasses = [&](const Command& command) {
        for (Row row = 0; row < units.rows() && command.seat != SeatId::none; ++row) {
          const bool is_named =
              command.unit == units.id[row] || std::ranges::count(command.units, units.id[row]) > 0;
          if (is_named && units.seat[row] != command.seat) return true;
        }
        return false;
      };
      const std::vector<Command> all = commands;
      refused += std::erase_if(commands, trespasses);
      with.battle.step(all);
      without.battle.step(commands);
      ASSERT_EQ(with.battle.hash(), without.battle.hash()) << "tick " << with.battle.tick().count;
    }
  });
  EXPECT_GT(refused, 1000U);
}

/// The roster has each of its units' credit, and `forgotten` the sum for all others.
void check_credit(const Tables& tables, std::map<UnitId, std::int64_t>& credited) {
  const RosterTable& roster = tables.roster;
  for (Row row = 0; row < roster.rows(); ++row) ASSERT_EQ(roster.total_dealt(row), credited[roster.id[row]]);
  std::int64_t unlisted = 0;
  for (const auto& [unit, amount] : credited) {
    if (unit != UnitId::none && !std::ranges::binary_search(roster.id.cells(), number(unit)))
      unlisted += amount;
  }
  const ForgottenTable& forgotten = tables.forgotten;
  for (Row row = 0; row < forgotten.rows(); ++row) unlisted -= forgotten.total_dealt(row);
  ASSERT_EQ(unlisted, 0);
}

TEST(Accounting, SharesSumToTheirPulseAndCreditSumsToAllDamage) {
  std::size_t shared_pulses = 0;
  for_each_battle_seed([&](std::uint64_t seed) {
    std::map<UnitId, std::int64_t> credited;
    watch(seed, [&](const Battle& battle, const TickReport& report) {
      for (auto event = report.events.begin(); event != report.events.end(); ++event) {
        if (event->kind != EventKind::damage) continue;
        const auto end = std::find_if(event + 1, report.events.end(),
                                      [](const Event& next) { return next.kind != EventKind::share; });
        const bool shared = end != event + 1;
        shared_pulses += shared ? 1 : 0;
        Fixed sum;
        for (const Event& share : std::span(shared ? event + 1 : event, end)) {
          sum += share.amount;
          credited[share.source] += share.amount.raw;
        }
        ASSERT_EQ(sum, event->amount);
      }
      check_credit(battle.tables(), credited);
    });
  });
  EXPECT_GT(shared_pulses, 100U);
}

TEST(Accounting, AUnitWhoseEffectsHaveAllGoneIsBackAtItsBases) {
  std::size_t bare_units = 0;
  for_each_battle_seed([&](std::uint64_t seed) {
    watch(seed, [&](const Battle& battle, const TickReport& /*report*/) {
      const UnitTable& units = battle.tables().units;
      for (Row row = 0; row < units.rows(); ++row) {
        const auto [first, last] =
            battle.tables().effects.table().find_rows(std::array{number(units.id[row])});
        if (first != last) continue;
        ++bare_units;
        for (std::size_t i = 0; i < battle.rules().attributes.size(); ++i) {
          const auto attribute = static_cast<AttributeId>(i);
          ASSERT_EQ(units.value(attribute)[row], units.base(attribute)[row]);
        }
        ASSERT_EQ(units.blocked[row], 0U);
        ASSERT_EQ(units.shield[row], Fixed{});
      }
    });
  });
  EXPECT_GT(bare_units, 1000U);
}

TEST(Accounting, AUniqueIdIsNeverSharedAndNeverComesBack) {
  for_each_battle_seed([](std::uint64_t seed) {
    std::map<EffectUid, std::pair<UnitId, EffectId>> before;
    EffectUid highest_given = EffectUid::none;
    watch(seed, [&](const Battle& battle, const TickReport& /*report*/) {
      const EffectTable& effects = battle.tables().effects;
      std::map<EffectUid, std::pair<UnitId, EffectId>> now;
      for (Row row = 0; row < effects.rows(); ++row) {
        const auto [entry, is_first] =
            now.emplace(effects.uid[row], std::pair(effects.holder[row], effects.effect[row]));
        ASSERT_TRUE(is_first);
        const auto old = before.find(entry->first);
        ASSERT_TRUE(old != before.end() ? old->second == entry->second : entry->first > highest_given);
      }
      before = now;
      highest_given = battle.tables().clock.last_uid[0];
    });
  });
}

TEST(RandomBattles, BringAboutEveryKindOfEvent) {
  std::set<EventKind> kinds;
  std::set<std::int32_t> motives;
  for_each_battle_seed([&](std::uint64_t seed) {
    watch(seed, [&](const Battle& /*battle*/, const TickReport& report) {
      for (const Event& event : report.events) {
        kinds.insert(event.kind);
        if (event.kind == EventKind::motive) motives.insert(event.subject);
      }
    });
  });
  EXPECT_EQ(kinds.size(), event_kind_names.size());
  EXPECT_EQ(motives.size(), motive_names.size());
}

TEST(RandomBattles, ForgetUnitsAndSightingsButNoneThatAnEventNames) {
  std::size_t ticks_after_units = 0;
  std::size_t ticks_after_sightings = 0;
  for_each_battle_seed([&](std::uint64_t seed) {
    watch(seed, [&](const Battle& battle, const TickReport& report) {
      const Tables& tables = battle.tables();
      ticks_after_units += tables.forgotten.rows() > 0 ? 1 : 0;
      if (const FogTables* fog = tables.fog_tables.get())
        ticks_after_sightings +=
            std::cmp_less(fog->sightings.rows(), fog->viewers.units_seen[0] + fog->viewers.units_seen[1]) ? 1
                                                                                                          : 0;
      for (const Event& event : report.events) {
        for (const UnitId unit : {event.source, event.target})
          ASSERT_TRUE(unit == UnitId::none ||
                      std::ranges::binary_search(tables.roster.id.cells(), number(unit)));
      }
    });
  });
  EXPECT_GT(ticks_after_units, 1000U);
  EXPECT_GT(ticks_after_sightings, 1000U);
}

TEST(Snapshots, AnyOneDamagedCellIsRefusedOrRunsSafely) {
  std::size_t refused = 0;
  for (const std::uint64_t seed :
       {std::uint64_t{3}, std::uint64_t{4}, std::uint64_t{5}, std::uint64_t{16}, std::uint64_t{20},
        RandomBattle::on_a_map + 1, RandomBattle::on_a_map + 2, RandomBattle::on_a_map + 3}) {
    const RandomBattle random(seed, Armies::different);
    Play play(random.scenario(false));
    while (play.battle.tick().count < 25 && !play.battle.is_over())
      play.battle.step(random.commands(play.battle, false));
    const std::vector<Command> commands = random.commands(play.battle, false);
    for (std::size_t table = 0; table < play.battle.state().tables.size(); ++table) {
      const Table& clean = play.battle.state().tables[table];
      for (std::size_t column = 0; column < clean.columns() && clean.rows() > 0; ++column) {
        for (const Cell wrong :
             {std::numeric_limits<Cell>::min(), -1, 0, 3, 70, std::numeric_limits<Cell>::max()}) {
          State state = play.battle.state();
          state.tables[table].edit(column).back() = wrong;
          Result<Battle> restored = Battle::restore(play.scenario.rules, std::move(state));
          refused += restored ? 0 : 1;
          for (int tick = 0; restored && tick < 3 && !restored->is_over(); ++tick) restored->step(commands);
        }
      }
    }
  }
  EXPECT_GT(refused, 200U);
}

}  // namespace
}  // namespace phalanx::sim::testing
