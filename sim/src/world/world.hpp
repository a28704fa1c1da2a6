#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <ranges>
#include <utility>
#include <vector>

#include "map/board.hpp"
#include "phalanx/sim/battle.hpp"
#include "phalanx/sim/context.hpp"
#include "phalanx/sim/rules.hpp"
#include "phalanx/sim/tables.hpp"
#include "tables/id_index.hpp"

namespace phalanx::sim {

/// What things count for against a tick's limit on work. One step of a formula is 1.
namespace work_cost {
inline constexpr std::int64_t call = 2;
inline constexpr std::int64_t candidate = 4;
inline constexpr std::int64_t action = 64;
inline constexpr std::int64_t roll = 64;
}  // namespace work_cost

/// A battle's tables and rules, the indexes on them, and the tick's report. Rebuilding an index changes
/// nothing.
struct World : Tables {
  explicit World(std::shared_ptr<const Rules> shared)
      : Tables(shared->catalog, shared->state_slots), owned_rules(std::move(shared)), rules(*owned_rules) {}

  std::shared_ptr<const Rules> owned_rules;
  const Rules& rules;
  /// The map with `terrain_changes` on it, or null on an open field. An Outlook swaps it for a team's idea of
  /// it.
  mutable std::unique_ptr<Board> board =
      rules.catalog.map ? std::make_unique<Board>(*rules.catalog.map) : nullptr;
  Metric metric = board ? board->metric() : Metric{};
  const Executor* executor = &serial_executor;
  bool reports_events = true;
  /// Under fog, the team that the computer is thinking for just now, if any.
  Team thinker = Team::none;
  mutable Pool pool;

  IdIndex roster_index;
  /// By entry of the roster; `no_row` for none and for the dead.
  std::vector<Row> unit_rows;
  /// By row of `units`, and one more: where its rows of `effects` begin.
  std::vector<Row> first_held;
  /// By team number.
  std::array<Row, limits::max_teams + 1> team_rows{};
  /// By row of `teams`: how many units each has.
  std::vector<std::int64_t> living;
  /// The same, for the units that keep a team alive.
  std::vector<std::int64_t> fighters;
  /// It rises whenever a unit changes sides or rises from the dead.
  std::uint64_t lineup_edition = 0;
  /// Of any unit, as the round began.
  Fixed largest_radius;
  TickReport report;
  /// The events that name a new instance, by position in the report and in the drafts.
  std::vector<std::pair<std::size_t, Row>> events_awaiting_uid;
  /// Reading costs work too, so this is mutable.
  mutable std::int64_t work_left = 0;

  [[nodiscard]] Tick now() const { return clock.tick[0]; }
  [[nodiscard]] bool on_cells() const { return metric.counts_steps(); }
  /// True for each unit once in so many ticks, and for different units on different ticks.
  [[nodiscard]] bool is_due(Row unit, std::int64_t every_ticks) const {
    const auto count = static_cast<std::uint32_t>(roster.place[roster_row(units.id[unit])]) +
                       static_cast<std::uint32_t>(now().count);
    return count % static_cast<std::uint32_t>(every_ticks) == 0;
  }
  /// How often a unit looks at its progress and its way: four times a second.
  [[nodiscard]] std::int32_t ticks_a_look() const { return std::max(rules.catalog.tick_rate / 4, 1); }
  /// A unit's row of the roster plus 1, and 0 for none and for the forgotten. Lists of all units go by this,
  /// since ids rise without end.
  [[nodiscard]] Row entry_of(UnitId unit) const { return roster_index.entry_of(number(unit)); }
  /// `no_row` unless the unit is in the battle.
  [[nodiscard]] Row row_of(UnitId unit) const { return unit_rows[entry_of(unit)]; }
  /// The row at which the units that are newer than this one begin.
  [[nodiscard]] Row first_row_after(UnitId unit) const {
    Row row = units.rows();
    while (row > 0 && units.id[row - 1] > unit) --row;
    return row;
  }
  /// `no_row` unless the unit is on the roster.
  [[nodiscard]] Row roster_row(UnitId unit) const { return entry_of(unit) - 1; }
  /// The unit if it is on the roster, and otherwise none.
  [[nodiscard]] UnitId if_listed(UnitId unit) const { return entry_of(unit) != 0 ? unit : UnitId::none; }
  [[nodiscard]] Row team_row(Team team) const { return team_rows[index(team)]; }
  [[nodiscard]] Team team_of(UnitId unit) const { return roster.team[roster_row(unit)]; }
  /// The team that a unit fights for. The dead are back with their own.
  [[nodiscard]] Team allegiance_of(UnitId unit) const {
    const Row row = row_of(unit);
    return row != no_row ? units.allegiance[row] : team_of(unit);
  }
  /// 0 for a unit that fights for its own team. Sorting by this and then by row gives source order, as the
  /// team that a unit fights for sees it.
  [[nodiscard]] std::uint64_t foreignness(Row unit) const {
    return source_rank(units.allegiance[unit], units.id[unit]) >> 32U;
  }
  [[nodiscard]] bool has_fog() const { return rules.catalog.fog; }
  [[nodiscard]] bool is_seen_by(Team team, Row unit) const {
    return !has_fog() || (units.seen_by[unit] & sight_bit(team)) != 0;
  }
  /// Whether the team that `viewer` fights for sees another unit.
  [[nodiscard]] bool knows_of(Row viewer, Row other) const {
    return is_seen_by(units.allegiance[viewer], other);
  }
  /// Like `row_of`, but to a viewer an unseen unit is as good as none.
  [[nodiscard]] Row known_row(Row viewer, UnitId other) const {
    const Row row = row_of(other);
    return row != no_row && knows_of(viewer, row) ? row : no_row;
  }
  /// The same for a corpse.
  [[nodiscard]] bool knows_corpse(Team team, UnitId unit) const {
    return is_corpse(unit) && (!has_fog() || (corpses.seen_by[corpse_row(unit)] & sight_bit(team)) != 0);
  }
  /// How large a unit takes the battle to be, when it paces its searches. Under fog it knows only its own
  /// side.
  [[nodiscard]] std::int64_t crowd_for(Row unit) const {
    return has_fog() ? 2 * living[team_row(route_team(unit))] : units.rows();
  }
  /// The team whose routes a unit shares. Under fog that is the one that it fights for, since routes show
  /// where units are sent and what a team knows of the terrain.
  [[nodiscard]] Team route_team(Row unit) const {
    return has_fog() ? units.allegiance[unit] : units.team[unit];
  }
  /// Whether the computer, as it thinks under fog, must not read something of a unit on a side.
  [[nodiscard]] bool is_secret(Team side, AttributeId attribute) const {
    return thinker != Team::none && side != thinker &&
           rules.catalog.attributes.labels()[index(attribute)].is_private;
  }
  [[nodiscard]] bool is_secret(Team side, EffectId effect) const {
    return thinker != Team::none && side != thinker &&
           rules.catalog.effects.labels()[index(effect)].is_private;
  }
  /// `no_row` unless the unit has a row of `corpses`.
  [[nodiscard]] Row corpse_row(UnitId unit) const {
    const auto [first, last] = corpses.table().find_rows(std::array{number(unit)});
    return first < last ? first : no_row;
  }
  /// The clock that a duration runs on for what belongs to a team and to no living unit.
  [[nodiscard]] std::int32_t team_clock(bool in_turns, Team team) const {
    return in_turns ? teams.turns_ended[team_row(team)] : now().count;
  }
  /// Whether a unit lies dead, and can still be selected.
  [[nodiscard]] bool is_corpse(UnitId unit) const {
    const Row row = corpse_row(unit);
    return row != no_row &&
           corpses.rots_at[row] > team_clock(rules.settings.corpse_time.in_turns(), team_of(unit));
  }
  [[nodiscard]] std::int32_t facing_of(Team team) const { return teams.facing[team_row(team)]; }
  [[nodiscard]] std::uint64_t seed_of(Team team) const;

  [[nodiscard]] bool has_conceded(Team team) const { return teams.conceded[team_row(team)] != 0; }
  /// `no_row` if there is no such seat.
  [[nodiscard]] Row seat_row(SeatId seat) const {
    const auto [first, last] = seats.table().find_rows(std::array{number(seat)});
    return first < last ? first : no_row;
  }
  [[nodiscard]] bool by_initiative() const { return static_cast<bool>(rules.settings.turn_order); }
  /// How many turns a unit has had: its own by initiative, and otherwise its team's.
  [[nodiscard]] std::int32_t turns_ended(Row unit) const {
    return by_initiative() ? initiative.turns_ended[unit] : teams.turns_ended[team_row(units.team[unit])];
  }
  /// The clock that a duration runs on for a unit: ticks, or its turns.
  [[nodiscard]] std::int32_t clock_for(Duration duration, Row unit) const {
    return duration.in_turns() ? turns_ended(unit) : now().count;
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
  // NOLINTNEXTLINE(modernize-use-nodiscard): only work that could go on and on needs to heed it.
  bool spend(std::int64_t work) const { return (work_left -= work) >= 0; }
  [[nodiscard]] bool is_overloaded() const { return work_left < 0; }
  [[nodiscard]] std::int64_t starting_units() const;
  /// The team whose turn comes first.
  [[nodiscard]] Team opening_team() const;

  [[nodiscard]] bool some_cannot_be_targeted() const;
  /// `instance` gives the event its unique id, now or at commit.
  void log(const Event& event, InstanceRef instance = {}) {
    if (reports_events) add_to_report(event, instance);
  }
  void add_to_report(const Event& event, InstanceRef instance);
  void count_refusal(Limit limit, UnitId target, EffectId effect, std::int32_t count = 1);
  /// An amount as a Fixed. One that does not fit is counted as refused.
  Fixed narrowed(std::int64_t thousandths, UnitId target, EffectId effect);

  /// Brings `roster_index`, `unit_rows`, `first_held` and `team_rows` up to date with the tables.
  void reindex();
  /// Does only `first_held`, which is enough if no unit has come or gone.
  void reindex_effects();
  void count_living();
  /// Renews the limit on work, and notes the largest radius.
  void begin_round();
  void note_largest_radius();
};

/// Whether a state from outside is one that a battle can go on from with no bad index, overflow or
/// division by zero. It does not judge whether play could have led there; the hash does that. Of the indexes
/// it needs `roster_index`.
Result<> validate(const World& world);
/// The part of that which concerns the map's tables. It gives the first fault, or nothing.
std::string_view find_map_fault(const World& world);
/// The same for seats, orders, conduct, spawns and initiative.
std::string_view find_seat_fault(const World& world);
/// The same for forms, sides, zones, lives and corpses.
std::string_view find_life_fault(const World& world);
/// The same for the tables of fog.
std::string_view find_fog_fault(const World& world);

}  // namespace phalanx::sim
