#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <ranges>
#include <utility>
#include <vector>

#include "intents.hpp"
#include "phalanx/sim/battle.hpp"
#include "phalanx/sim/rules.hpp"
#include "space/bearer_finder.hpp"
#include "space/crowd.hpp"
#include "space/unit_finder.hpp"
#include "state/hasher.hpp"

namespace phalanx::sim {

/// What things count for against a tick's limit on work. One step of a formula is 1.
namespace work_cost {
inline constexpr std::int64_t call = 2;
inline constexpr std::int64_t candidate = 4;
inline constexpr std::int64_t action = 64;
inline constexpr std::int64_t roll = 64;
}  // namespace work_cost

/// A battle's tables, with all that is derived from them. Rebuilding the latter changes nothing.
struct World : Tables {
  explicit World(std::shared_ptr<const Rules> shared)
      : Tables(shared->catalog, shared->state_slots), owned_rules(std::move(shared)), rules(*owned_rules) {}

  std::shared_ptr<const Rules> owned_rules;
  const Rules& rules;
  const Executor* executor = &serial_executor;
  bool reports_events = true;
  mutable Pool pool;

  /// By unit id; `no_row` for none and for the dead.
  std::vector<Row> unit_rows;
  /// By row of `units`, and one more: where its rows of `effects` begin.
  std::vector<Row> first_held;
  /// By team number.
  std::array<Row, limits::max_teams + 1> team_rows{};
  /// By row of `teams`: how many units each has.
  std::vector<std::int64_t> living;
  /// Of any unit, as the round began.
  Fixed largest_radius;
  /// By unit id, and all 0 between uses.
  std::vector<std::uint8_t> unit_marks;
  UnitFinder finder;
  /// Leaves out the units that enemies cannot target.
  UnitFinder finder_of_targets;
  /// Holds the bodies that do not give way.
  UnitFinder finder_of_obstacles;
  BearerFinder bearers;
  Crowd crowd;
  Hasher hasher;
  Shape shape;

  Intents intents{pool};
  TickReport report;
  std::int64_t work_left = 0;

  [[nodiscard]] Tick now() const { return clock.tick[0]; }
  /// `no_row` unless the unit is in the battle.
  [[nodiscard]] Row row_of(UnitId unit) const {
    return index(unit) < unit_rows.size() ? unit_rows[index(unit)] : no_row;
  }
  [[nodiscard]] static Row roster_row(UnitId unit) { return static_cast<Row>(number(unit) - 1); }
  [[nodiscard]] Row team_row(Team team) const { return team_rows[index(team)]; }
  [[nodiscard]] Team team_of(UnitId unit) const { return roster.team[roster_row(unit)]; }
  [[nodiscard]] std::int32_t facing_of(Team team) const { return teams.facing[team_row(team)]; }
  [[nodiscard]] std::uint64_t seed_of(Team team) const;
  /// The clock that a duration runs on for a unit: ticks, or its team's turns.
  [[nodiscard]] std::int32_t clock_for(Duration duration, Row unit) const {
    return duration.in_turns() ? teams.turns_ended[team_row(units.team[unit])] : now().count;
  }

  /// Where a unit comes in source order as `own` sees it, in 40 bits. None comes last.
  [[nodiscard]] std::uint64_t source_rank(Team own, UnitId unit) const;
  /// The row of the team that comes `steps` after `own` in rotation.
  [[nodiscard]] Row team_after(Team own, Row steps) const {
    const Row row = team_row(own) + steps;
    return row < teams.rows() ? row : row - teams.rows();
  }

  /// How many steps after a unit's own team those on a side come.
  [[nodiscard]] auto steps_to(Side side) const {
    return std::views::iota(Row{side == Side::enemies ? 1U : 0U},
                            side == Side::allies ? Row{1} : teams.rows());
  }

  /// False once the tick has done more work than its limit; the battle then ends.
  bool spend(std::int64_t work) { return (work_left -= work) >= 0; }
  [[nodiscard]] bool is_overloaded() const { return work_left < 0; }
  [[nodiscard]] std::int64_t starting_units() const;
  /// The team whose turn comes first.
  [[nodiscard]] Team opening_team() const;

  [[nodiscard]] bool some_cannot_be_targeted() const;
  /// `finder` or `finder_of_targets`, up to date. Call it on one thread.
  const UnitFinder& finder_for(bool targets);
  /// Units have moved, come or gone.
  void forget_places();

  /// `instance` gives the event its unique id, now or at commit.
  void log(Event event, InstanceRef instance = {});
  void count_refusal(Limit limit, UnitId target, EffectId effect, std::int32_t count = 1);
  /// An amount as a Fixed. One that does not fit is counted as refused.
  Fixed narrowed(std::int64_t thousandths, UnitId target, EffectId effect);

  /// Brings `unit_rows`, `first_held` and `team_rows` up to date with the tables.
  void reindex();
  /// The same, if no unit has come or gone.
  void reindex_effects();
  void take_census();
  /// Empties the report, and begins the tick's first round.
  void begin_tick();
  /// Empties `intents` of all but what lasts the whole tick, and renews the limit on work.
  void begin_round();
};

}  // namespace phalanx::sim
