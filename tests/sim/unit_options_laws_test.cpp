#include <gtest/gtest.h>

#include <map>

#include "phalanx/sim/rules.hpp"
#include "phalanx/sim/unit_options.hpp"
#include "phalanx/sim/view.hpp"
#include "sim/play.hpp"
#include "sim/random_battle.hpp"
#include "sim/seeds.hpp"

namespace phalanx::sim::testing {
namespace {

/// The random rules give few abilities an `if`, and none a cost in ap.
std::string with_cast_conditions(std::string text, Dice& dice) {
  for (const std::string heading : {"[ability.a0]\n", "[ability.a1]\n"}) {
    const std::string condition =
        dice.pick({"1", "1", "other.hp < holder.hp", "count(s0) > 1", "other.has(hot)", "other.rage < 1",
                   "chance(0.5)", "floor(time * 30) != 2 * floor(time * 15)", "in_sight(holder, other)"});
    const std::string automatic = dice.pick({"true", "false"});
    const std::size_t start = text.find(heading) + heading.size();
    const bool has_condition = text.find("\nif = ", start) < text.find("\n[", start);
    text.insert(start, "auto = " + automatic + "\nap = " + std::to_string(dice.between(0, 4)) + "\n" +
                           (has_condition ? "" : "if = '" + condition + "'\n"));
  }
  return text;
}

/// Commands one unit on twins of a battle, and holds each verdict against the unit's options.
class OptionTrial {
 public:
  OptionTrial(const Play& play, Row unit, UnitOptions options, Dice& dice, std::map<std::string, int>& counts)
      : play_(&play),
        tables_(&play.battle.tables()),
        rules_(&play.battle.rules()),
        unit_(unit),
        options_(std::move(options)),
        dice_(&dice),
        counts_(&counts) {}

  void run() {
    if (!is_undisturbed() || !knows_the_terrain()) return;
    if (options_.verdict != Verdict::done) {
      EXPECT_EQ(try_out({.kind = CommandKind::attack}).verdicts.front(), options_.verdict);
      return;
    }
    try_moves();
    try_targets(options_.attack, CommandKind::attack, false);
    for (const ActionOptions& cast : options_.abilities) try_casts(cast);
  }

 private:
  static constexpr int tries = 6;

  [[nodiscard]] Team team() const { return tables_->units.allegiance[unit_]; }
  [[nodiscard]] const TerrainMap* cell_map() const {
    const TerrainMap* map = rules_->catalog.map.get();
    return map != nullptr && map->movement == Movement::cells ? map : nullptr;
  }

  [[nodiscard]] TickReport run_twin(std::span<const Command> commands) const {
    return Battle::restore(play_->scenario.rules, play_->battle.state())->step(commands);
  }

  [[nodiscard]] TickReport try_out(Command command) const {
    command.unit = options_.unit;
    command.seat = tables_->units.seat[unit_];
    return run_twin(std::array{command});
  }

  /// What a queue, conduct or the computer orders on that tick comes first, and options do not foresee it.
  [[nodiscard]] bool is_undisturbed() const {
    return std::ranges::count(tables_->orders.unit.cells(), number(options_.unit)) == 0 &&
           std::ranges::none_of(run_twin({}).events, [&](const Event& event) {
             return event.kind == EventKind::order &&
                    (rules_->catalog.turns || event.source == options_.unit);
           });
  }

  [[nodiscard]] bool knows_the_terrain() const {
    if (!rules_->catalog.fog || !tables_->map_tables) return true;
    const TeamView view(rules_->catalog, play_->battle.state(), team());
    return std::ranges::none_of(diff(view.state(), play_->battle.state(), 1'000'000),
                                [](const Difference& each) { return each.table == "terrain_changes"; });
  }

  [[nodiscard]] bool sees_everyone() const {
    return !rules_->catalog.fog || std::ranges::all_of(tables_->units.seen_by.cells(), [&](Cell teams) {
      return (static_cast<std::uint32_t>(teams) & sight_bit(team())) != 0;
    });
  }

  /// Such an ability lists the targets that it may work on.
  [[nodiscard]] bool is_a_gamble(const AbilityDef& ability) const {
    const auto is_unsure = [&](const Formula& formula) {
      const bool reads_secrets =
          formula.has(Formula::Op::has) ||
          formula.reads_value(Formula::Party::other, rules_->catalog.attributes.find("rage"));
      return formula.rolls() || (rules_->catalog.fog && reads_secrets);
    };
    return is_unsure(ability.condition) ||
           (ability.target != SelectorId::none && is_unsure((*rules_)[ability.target].filter));
  }

  void judge(const ActionOptions& action, const std::string& what, bool is_listed, bool may_fail,
             Verdict verdict) {
    ASSERT_FALSE(action.is_cut);
    if (!is_listed) {
      EXPECT_NE(verdict, Verdict::done) << what;
    } else if (!may_fail || (verdict != Verdict::wrong_target && verdict != Verdict::condition_unmet)) {
      EXPECT_EQ(verdict, Verdict::done) << what;
    }
    ++(*counts_)[(is_listed ? "listed " : "unlisted ") + what];
  }

  /// Half of the time it is one of a list.
  template <class Item>
  Item pick_from(const std::vector<Item>& list, Item other) {
    if (list.empty() || dice_->one_in(2)) return other;
    return list[static_cast<std::size_t>(dice_->between(0, static_cast<std::int32_t>(list.size()) - 1))];
  }

  MapCell some_cell(const TerrainMap& map) {
    return {dice_->between(0, map.width - 1), dice_->between(0, map.height - 1)};
  }

  [[nodiscard]] Fixed ap_paid(const TickReport& report) const {
    const auto paid = std::ranges::find_if(report.events, [&](const Event& event) {
      return event.kind == EventKind::change && event.cause == Cause::command &&
             event.target == options_.unit && event.subject == number(AttributeId::ap);
    });
    return paid != report.events.end() ? -paid->amount : Fixed{};
  }

  void try_cell(const TerrainMap& map, MapCell cell) {
    const TickReport report = try_out({.kind = CommandKind::move, .point = map.centre(cell)});
    const auto listed = std::ranges::find(options_.move.cells, cell, &ReachableCell::cell);
    const bool is_listed = listed != options_.move.cells.end();
    judge({}, "move", is_listed, false, report.verdicts.front());
    if (!is_listed) return;
    // A move that runs into an unseen body ends early, and costs less.
    EXPECT_TRUE(sees_everyone() ? ap_paid(report) == listed->ap : ap_paid(report) <= listed->ap)
        << to_string(ap_paid(report)) << " paid, " << to_string(listed->ap) << " listed";
  }

  void try_moves() {
    const MoveOptions& move = options_.move;
    const Point from = tables_->units.position(unit_);
    const auto verdict_at = [&](Point point) {
      return try_out({.kind = CommandKind::move, .point = point}).verdicts.front();
    };
    EXPECT_EQ(verdict_at(from), move.verdict);
    if (move.verdict != Verdict::done || !rules_->catalog.turns) return;
    if (!rules_->catalog.map && move.distance < Fixed::whole(1000)) {
      judge({}, "walk", true, false, verdict_at({from.x + move.distance, from.y}));
      judge({}, "walk", false, false, verdict_at({from.x + move.distance + Fixed{1}, from.y}));
    }
    if (cell_map() == nullptr) return;
    EXPECT_TRUE(std::ranges::is_sorted(move.cells, {}, &ReachableCell::ap));
    for (int i = 0; i < 3 * tries; ++i)
      try_cell(*cell_map(), pick_from(move.cells, {some_cell(*cell_map())}).cell);
  }

  void try_targets(const ActionOptions& action, CommandKind kind, bool may_fail) {
    for (int i = 0; i < tries; ++i) {
      const UnitId any{dice_->between(1, static_cast<std::int32_t>(tables_->teams.units_born()) + 1)};
      const UnitId target = pick_from(action.targets, any);
      SCOPED_TRACE("target " + std::to_string(number(target)));
      judge(action, std::string(command_kind_names[index(kind)]),
            std::ranges::count(action.targets, target) > 0, may_fail,
            try_out({.kind = kind, .target = target, .subject = std::max(number(action.ability), 0)})
                .verdicts.front());
    }
  }

  void try_casts(const ActionOptions& cast) {
    const AbilityDef& ability = (*rules_)[cast.ability];
    const std::int32_t subject = number(cast.ability);
    if (ability.target != SelectorId::none) {
      try_targets(cast, CommandKind::cast, is_a_gamble(ability));
    } else if (!ability.aims_at_point) {
      judge(cast, "cast on self", cast.verdict == Verdict::done, is_a_gamble(ability),
            try_out({.kind = CommandKind::cast, .subject = subject}).verdicts.front());
    }
    for (int i = 0; i < tries && ability.aims_at_point && cell_map() != nullptr; ++i) {
      const MapCell cell = pick_from(cast.cells, some_cell(*cell_map()));
      judge(cast, "cast_at", std::ranges::count(cast.cells, cell) > 0, is_a_gamble(ability),
            try_out({.kind = CommandKind::cast_at, .subject = subject, .point = cell_map()->centre(cell)})
                .verdicts.front());
    }
  }

  const Play* play_;
  const Tables* tables_;
  const Rules* rules_;
  Row unit_;
  UnitOptions options_;
  Dice* dice_;
  std::map<std::string, int>* counts_;
};

/// Asks on every tick of one battle, and never of a second that must go the same way.
void try_options_in(std::uint64_t seed, std::map<std::string, int>& counts) {
  const RandomBattle random(seed, RandomBattle::Armies::different);
  Dice dice(seed);
  Play play(with_cast_conditions(random.scenario(false), dice));
  Battle unasked(play.scenario.rules, play.scenario.setup);
  Battle& battle = play.battle;
  const UnitTable& units = battle.tables().units;
  while (!battle.is_over() && !::testing::Test::HasFailure()) {
    const auto unit =
        static_cast<Row>(dice.between(0, std::max(static_cast<std::int32_t>(units.rows()) - 1, 0)));
    if (units.rows() > 0 && units.seat[unit] != SeatId::none) {
      SCOPED_TRACE("tick " + std::to_string(battle.tick().count) + ", unit " +
                   std::to_string(number(units.id[unit])));
      const OptionsQuery query{units.seat[unit], units.id[unit]};
      const OptionsAnswer answer = list_unit_options(battle, query);
      ASSERT_EQ(hash(battle.state()), unasked.hash());
      if (dice.one_in(battle.rules().catalog.turns ? 4 : 24)) {
        Battle restored = *Battle::restore(play.scenario.rules, battle.state());
        const OptionsAnswer afresh = list_unit_options(restored, query);
        ASSERT_TRUE(afresh.options == answer.options && afresh.work == answer.work);
        OptionTrial(play, unit, answer.options, dice, counts).run();
      }
    }
    const std::vector<Command> commands = random.commands(battle, false);
    ASSERT_EQ(battle.step(commands).events, unasked.step(commands).events);
    ASSERT_EQ(battle.hash(), unasked.hash());
  }
}

TEST(UnitOptionLaws, WhatIsListedIsDoneAtItsCostAndTheRestIsRefusedAndAskingChangesNothing) {
  std::map<std::string, int> counts;
  for (const std::uint64_t base : {std::uint64_t{0}, RandomBattle::on_a_map}) {
    SCOPED_TRACE(base == 0 ? "on a field" : "on a map");
    for_each_seed([&](std::uint64_t seed) { try_options_in(base + seed, counts); });
  }
  for (const std::string what : {"move", "walk", "attack", "cast", "cast on self", "cast_at"}) {
    EXPECT_GE(counts["listed " + what], 5) << what;
    EXPECT_GE(counts["unlisted " + what], 5) << what;
  }
}

}  // namespace
}  // namespace phalanx::sim::testing
