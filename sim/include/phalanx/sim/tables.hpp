#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "phalanx/sim/catalog.hpp"
#include "phalanx/sim/column.hpp"
#include "phalanx/sim/command.hpp"
#include "phalanx/sim/fog_tables.hpp"
#include "phalanx/sim/life_tables.hpp"
#include "phalanx/sim/map_tables.hpp"
#include "phalanx/sim/seat_tables.hpp"
#include "phalanx/sim/selector.hpp"

namespace phalanx::sim {

enum class Ending : std::int32_t { running, victory, all_dead, time_up, overloaded, draw };
inline constexpr std::array<std::string_view, 6> ending_names{"running", "victory",    "all_dead",
                                                              "time_up", "overloaded", "draw"};

enum class Order : std::int32_t { none, move, attack, hold };
inline constexpr std::array<std::string_view, 4> order_names{"none", "move", "attack", "hold"};

/// The bits of `units.blocked`, lowest first.
enum class Control : std::int32_t { act, move, cast, item, targeting, sight };
inline constexpr std::array<std::string_view, 6> control_names{"act",  "move",      "cast",
                                                               "item", "targeting", "sight"};

/// The bits of `units.flags`, lowest first.
enum class UnitFlag : std::int32_t {
  vision_is_set,  ///< Its vision does not grow with its range.
  pursuing,       ///< It keeps after a target that it cannot see.
  caught_up,      ///< Its last step brought it into range, and its target or the crowd undid that.
  stalled,        ///< It is getting no nearer to its target or its goal.
  veering,        ///< The crowd holds it back, so it walks at a slant.
  detouring,      ///< It is going round bodies that do not give way.
  keeps_right,  ///< The side to which it veers or detours, for a team that faces +x; mirrored for the others.
  self_ordered,  ///< Its order comes from its own conduct or from the computer, either of which may change
                 ///< it.
  played_out,    ///< The computer has nothing more for it to do in this turn.
  prop,          ///< It keeps no team alive, and draws no fire.
  defected,      ///< It has changed sides for good, so it keeps its new team alive and not its own.
  just_spawned,  ///< Its triggers have yet to hear `spawn`.
  just_rose,     ///< They have yet to hear `rise`.
};
inline constexpr std::array<std::string_view, 13> unit_flag_names{
    "vision_is_set", "pursuing",   "caught_up", "stalled",  "veering",      "detouring", "keeps_right",
    "self_ordered",  "played_out", "prop",      "defected", "just_spawned", "just_rose"};

/// The bits of `effects.flags`, lowest first.
enum class InstanceFlag : std::int32_t { suppressed, passive, in_field };
inline constexpr std::array<std::string_view, 3> instance_flag_names{"suppressed", "passive", "in_field"};

/// One row.
struct ClockTable : TypedTable {
  explicit ClockTable(State& state) : TypedTable(state, "clock", 1) {}

  Column<std::int32_t> id = declare<std::int32_t>("id", Shown::to_all);
  Column<Tick> tick = declare<Tick>("tick", Shown::to_all);
  Column<Tick> last_tick = declare<Tick>("last_tick", Shown::to_all);
  Column<EffectUid> last_uid = declare<EffectUid>("last_uid", Shown::to_nobody);
  Column<Team> active_team = declare<Team>("active_team", Shown::to_all);
  Column<Tick> turn_began_tick = declare<Tick>("turn_began_tick", Shown::to_all);
  Column<Ending> ending = declare<Ending>("ending", Shown::to_all);
  Column<Team> winner = declare<Team>("winner", Shown::to_all);
  Column<std::int32_t> dropped_reactions = declare<std::int32_t>("dropped_reactions", Shown::to_nobody);
  Column<std::int32_t> refused_at_limits = declare<std::int32_t>("refused_at_limits", Shown::to_nobody);
  /// The unit whose turn it is, if turns go by initiative.
  Column<UnitId> active_unit = declare<UnitId>("active_unit", Shown::to_all);
  /// As in `Setup`.
  Column<std::int32_t> barred_commands = declare<std::int32_t>("barred_commands", Shown::to_nobody);
  /// 1 in a match that was upgraded from a revision whose tables and clients know of no forgotten units.
  Column<std::int32_t> never_forgets = declare<std::int32_t>("never_forgets", Shown::to_nobody);
};

struct TeamTable : TypedTable {
  explicit TeamTable(State& state) : TypedTable(state, "teams", 1) {}

  Column<Team> id = declare<Team>("id", Shown::to_all);
  Column<std::int32_t> seed_low = declare<std::int32_t>("seed_low", Shown::to_nobody);
  Column<std::int32_t> seed_high = declare<std::int32_t>("seed_high", Shown::to_nobody);
  /// +1 or -1, along x.
  Column<std::int32_t> facing = declare<std::int32_t>("facing", Shown::to_all);
  /// This counts each spawn once, also one that comes later.
  Column<std::int32_t> starting_units = declare<std::int32_t>("starting_units");
  Column<std::int32_t> places_taken = declare<std::int32_t>("places_taken");
  /// The clock on which this team's durations and cooldowns in turns run.
  Column<std::int32_t> turns_ended = declare<std::int32_t>("turns_ended", Shown::to_all);
  /// 1 once all of its seats have given up. Its units stay, but it takes no turns and cannot win.
  Column<std::int32_t> conceded = declare<std::int32_t>("conceded", Shown::to_all);
  /// Its `turns_ended` when the computer last got on with the fight for it. Waiting wears down its caution.
  Column<std::int32_t> busy_turn = declare<std::int32_t>("busy_turn");

  /// How many units have been in the battle, which is also the id of the last.
  [[nodiscard]] std::int64_t units_born() const;
};

/// The living, and the dead that the battle remembers, since those still earn credit. Unit `n` is row `n - 1`
/// only as long as `forgotten` has no rows.
struct RosterTable : TypedTable {
  explicit RosterTable(State& state) : TypedTable(state, "roster", 1) {}

  Column<UnitId> id = declare<UnitId>("id", Shown::to_all);
  Column<UnitTypeId> type = declare<UnitTypeId>("type", Shown::to_all);
  Column<Team> team = declare<Team>("team", Shown::to_all);
  Column<std::int32_t> place = declare<std::int32_t>("place");
  Column<Fixed> dealt = declare<Fixed>("dealt", Shown::to_nobody);
  /// The whole millions that have moved out of `dealt`, which they do only when it would overflow.
  Column<std::int32_t> dealt_millions = declare<std::int32_t>("dealt_millions", Shown::to_nobody);
  Column<SeatId> seat = declare<SeatId>("seat", Shown::to_all);
  /// This is the only cell that may name a forgotten unit.
  Column<UnitId> summoner = declare<UnitId>("summoner");

  /// All damage that a unit is credited with, in thousandths.
  [[nodiscard]] std::int64_t total_dealt(Row row) const {
    return total_dealt(dealt[row].raw, dealt_millions[row]);
  }
  /// The same from the two cells, for readers that know columns by name.
  static constexpr std::int64_t total_dealt(Cell rest, Cell millions) { return rest + millions * million; }
  void add_dealt(Row row, Fixed amount);

  static constexpr std::int64_t million = Fixed::whole(1'000'000).raw;
};

/// The sums of the rows that have left the roster. A view lacks them, since when a unit is forgotten depends
/// on secrets.
struct ForgottenTable : TypedTable {
  explicit ForgottenTable(State& state) : TypedTable(state, "forgotten", 3) {}

  Column<Team> team = declare<Team>("team", Shown::to_nobody);
  Column<SeatId> seat = declare<SeatId>("seat");
  Column<UnitTypeId> type = declare<UnitTypeId>("type");
  Column<std::int32_t> count = declare<std::int32_t>("count");
  Column<Fixed> dealt = declare<Fixed>("dealt");
  Column<std::int32_t> dealt_millions = declare<std::int32_t>("dealt_millions");

  /// In thousandths.
  [[nodiscard]] std::int64_t total_dealt(Row row) const {
    return RosterTable::total_dealt(dealt[row].raw, dealt_millions[row]);
  }
  void add_unit(Row row, std::int64_t thousandths_dealt);
};

/// Where the units stand, for a loop over many.
struct Places {
  View<Fixed> x;
  View<Fixed> y;

  Point operator[](Row row) const { return {x[row], y[row]}; }
};

/// A table of units that ends in a base and a value for each attribute.
struct AttributeTable : TypedTable {
  using TypedTable::TypedTable;

  Column<Fixed>& base(AttributeId attribute) { return bases_[index(attribute)]; }
  Column<Fixed>& value(AttributeId attribute) { return values_[index(attribute)]; }
  [[nodiscard]] const Column<Fixed>& base(AttributeId attribute) const { return bases_[index(attribute)]; }
  [[nodiscard]] const Column<Fixed>& value(AttributeId attribute) const { return values_[index(attribute)]; }

 protected:
  void declare_attributes(const Catalog& catalog);

 private:
  std::vector<Column<Fixed>> bases_;
  std::vector<Column<Fixed>> values_;
};

/// The living units.
struct UnitTable : AttributeTable {
  UnitTable(State& state, const Catalog& catalog) : AttributeTable(state, "units", 1) {
    declare_attributes(catalog);
  }

  Column<UnitId> id = declare<UnitId>("id", Shown::to_all);
  /// The type whose form it has now. The roster has its own.
  Column<UnitTypeId> type = declare<UnitTypeId>("type", Shown::to_all);
  /// The team that it was born to, which gives it its facing and its place in source order.
  Column<Team> team = declare<Team>("team", Shown::to_all);
  Column<Fixed> x = declare<Fixed>("x", Shown::to_all);
  Column<Fixed> y = declare<Fixed>("y", Shown::to_all);
  Column<UnitId> target = declare<UnitId>("target");
  Column<Order> order = declare<Order>("order");
  Column<Fixed> order_x = declare<Fixed>("order_x");
  Column<Fixed> order_y = declare<Fixed>("order_y");
  /// The next attack is ready when `attack_speed` times the ticks since `windup_tick` reaches `windup`.
  Column<Tick> windup_tick = declare<Tick>("windup_tick");
  Column<Fixed> windup = declare<Fixed>("windup");
  Column<UnitId> last_hurt_by = declare<UnitId>("last_hurt_by");
  Column<std::uint32_t> blocked = declare<std::uint32_t>("blocked", Shown::to_all);
  Column<Fixed> shield = declare<Fixed>("shield", Shown::to_all);
  Column<std::uint32_t> flags = declare<std::uint32_t>("flags");
  /// Its owner just now, or none if it is nobody's.
  Column<SeatId> seat = declare<SeatId>("seat", Shown::to_all);
  /// The team that it fights for just now.
  Column<Team> allegiance = declare<Team>("allegiance", Shown::to_all);
  /// How far it went in the last round. It is 0 unless some trigger of the rules listens for that.
  Column<Fixed> moved = declare<Fixed>("moved");
  /// Under fog: the teams that see it, with a bit for each from the lowest.
  Column<std::uint32_t> seen_by = declare<std::uint32_t>("seen_by", Shown::to_nobody);

  [[nodiscard]] Point position(Row row) const { return {x[row], y[row]}; }
  [[nodiscard]] Places places() const { return {x.view(), y.view()}; }
  [[nodiscard]] bool is_blocked(Row row, Control control) const { return (blocked[row] & bit(control)) != 0; }
  [[nodiscard]] bool are_allies(Row row, Row other) const { return allegiance[row] == allegiance[other]; }
  [[nodiscard]] bool is_on_side(Row row, Team own, Side side) const {
    return side == Side::all || (allegiance[row] == own) == (side == Side::allies);
  }
  [[nodiscard]] bool can_walk(Row row) const {
    return value(AttributeId::move_speed)[row] > Fixed{} && !is_blocked(row, Control::move);
  }
  [[nodiscard]] bool has(Row row, UnitFlag flag) const { return (flags[row] & bit(flag)) != 0; }
  /// Whether enemies pick it as a target by themselves.
  [[nodiscard]] bool draws_fire(Row row) const {
    return !is_blocked(row, Control::targeting) && !has(row, UnitFlag::prop);
  }
  void set(Row row, UnitFlag flag, bool on) {
    flags.set(row, on ? flags[row] | bit(flag) : flags[row] & ~bit(flag));
  }
};

/// Effect instances. The key puts each holder's rows together, in held order.
struct EffectTable : TypedTable {
  EffectTable(State& state, std::size_t state_slots);

  Column<UnitId> holder = declare<UnitId>("holder", Shown::to_all);
  Column<EffectId> effect = declare<EffectId>("effect", Shown::to_all);
  Column<EffectUid> uid = declare<EffectUid>("uid", Shown::to_all);
  /// The first contributor, or an aura's strongest bearer. Any others are in `contributors`.
  Column<UnitId> source = declare<UnitId>("source", Shown::to_all);
  Column<std::int32_t> weight = declare<std::int32_t>("weight", Shown::to_nobody);
  Column<std::int32_t> stacks = declare<std::int32_t>("stacks", Shown::to_all);
  Column<std::uint32_t> flags = declare<std::uint32_t>("flags", Shown::to_all);
  /// The equipment that gives it, if any.
  Column<ItemId> item = declare<ItemId>("item");
  Column<Tick> applied_tick = declare<Tick>("applied_tick");
  Column<std::int32_t> applied_turn = declare<std::int32_t>("applied_turn");
  Column<Tick> refreshed_tick = declare<Tick>("refreshed_tick");
  /// A tick, or for a duration in turns a value of the holder's team's `turns_ended`.
  Column<std::int32_t> ends_at = declare<std::int32_t>("ends_at", Shown::to_all);
  Column<Tick> next_pulse_tick = declare<Tick>("next_pulse_tick");
  /// "state.0" and on: the cells that an effect's components reserved.
  std::vector<Column<Cell>> slots;

  [[nodiscard]] bool has(Row row, InstanceFlag flag) const { return (flags[row] & bit(flag)) != 0; }
};

/// The second and later contributors to an instance, in order of first application.
struct ContributorTable : TypedTable {
  explicit ContributorTable(State& state) : TypedTable(state, "contributors", 2) {}

  Column<EffectUid> uid = declare<EffectUid>("uid", Shown::to_nobody);
  Column<std::int32_t> order = declare<std::int32_t>("order");
  Column<UnitId> source = declare<UnitId>("source");
  Column<std::int32_t> weight = declare<std::int32_t>("weight");
};

/// One row for each ability of each living unit or corpse, and of each form that it has had.
struct CooldownTable : TypedTable {
  explicit CooldownTable(State& state) : TypedTable(state, "cooldowns", 2) {}

  Column<UnitId> unit = declare<UnitId>("unit");
  Column<AbilityId> ability = declare<AbilityId>("ability");
  /// A tick, or for a cooldown in turns a value of the team's `turns_ended`.
  Column<std::int32_t> ready_at = declare<std::int32_t>("ready_at");
  /// For an ability with charges: how many are left and, unless that is all, when the next comes back.
  Column<std::int32_t> charges = declare<std::int32_t>("charges");
  Column<std::int32_t> recharged_at = declare<std::int32_t>("recharged_at");
};

struct InventoryTable : TypedTable {
  explicit InventoryTable(State& state) : TypedTable(state, "inventory", 2) {}

  Column<UnitId> unit = declare<UnitId>("unit");
  Column<ItemId> item = declare<ItemId>("item");
  Column<std::int32_t> count = declare<std::int32_t>("count");
  /// How many of them are worn.
  Column<std::int32_t> equipped = declare<std::int32_t>("equipped");
};

/// Has a row for each living unit if a component asked for it, and otherwise none, so that in other
/// games a refused command leaves no trace.
struct LastCommandTable : TypedTable {
  explicit LastCommandTable(State& state) : TypedTable(state, "last_commands", 1) {}

  Column<UnitId> unit = declare<UnitId>("unit");
  /// 0 until the unit has had a command.
  Column<Tick> tick = declare<Tick>("tick");
  Column<CommandKind> kind = declare<CommandKind>("kind");
  Column<std::int32_t> subject = declare<std::int32_t>("subject");
  Column<Verdict> verdict = declare<Verdict>("verdict");
};

/// Has a row for each living unit if any ability has a cast time or a channel, and otherwise none.
struct CastTable : TypedTable {
  explicit CastTable(State& state) : TypedTable(state, "casts", 1) {}

  Column<UnitId> unit = declare<UnitId>("unit", Shown::to_all);
  /// None unless it is casting.
  Column<AbilityId> ability = declare<AbilityId>("ability", Shown::to_all);
  /// None for a cast at the point `x`, `y`.
  Column<UnitId> target = declare<UnitId>("target");
  Column<Fixed> x = declare<Fixed>("x");
  Column<Fixed> y = declare<Fixed>("y");
  /// When the cast time or the channel is over: a tick, or for a time in turns a value of `turns_ended`.
  Column<std::int32_t> ends_at = declare<std::int32_t>("ends_at", Shown::to_all);
  /// 0 unless it is channelling.
  Column<std::int32_t> next_pulse_at = declare<std::int32_t>("next_pulse_at", Shown::to_all);
  /// The caster's when it began, if units can change sides.
  Column<Team> allegiance = declare<Team>("allegiance");
};

struct ProjectileTable : TypedTable {
  explicit ProjectileTable(State& state) : TypedTable(state, "projectiles", 3) {}

  Column<Tick> launch_tick = declare<Tick>("launch_tick", Shown::to_all);
  Column<UnitId> source = declare<UnitId>("source", Shown::to_all);
  /// Among those that the source launched on that tick.
  Column<std::int32_t> order = declare<std::int32_t>("order", Shown::to_all);
  /// None for one that flies to a point.
  Column<UnitId> target = declare<UnitId>("target", Shown::to_all);
  /// None for an attack, which carries `amount`.
  Column<AbilityId> ability = declare<AbilityId>("ability", Shown::to_all);
  Column<Fixed> amount = declare<Fixed>("amount");
  Column<Fixed> x = declare<Fixed>("x", Shown::to_all);
  Column<Fixed> y = declare<Fixed>("y", Shown::to_all);
  /// That point, or where the target last stood.
  Column<Fixed> goal_x = declare<Fixed>("goal_x");
  Column<Fixed> goal_y = declare<Fixed>("goal_y");
  /// The source's type at the launch.
  Column<UnitTypeId> source_type = declare<UnitTypeId>("source_type", Shown::to_all);
  /// Under fog: the teams that see it, with a bit for each from the lowest.
  Column<std::uint32_t> seen_by = declare<std::uint32_t>("seen_by", Shown::to_nobody);
};

/// The units that each projectile in straight flight has passed through.
struct PiercedTable : TypedTable {
  explicit PiercedTable(State& state) : TypedTable(state, "pierced", 4) {}

  Column<Tick> launch_tick = declare<Tick>("launch_tick", Shown::to_nobody);
  Column<UnitId> source = declare<UnitId>("source");
  Column<std::int32_t> order = declare<std::int32_t>("order");
  Column<UnitId> unit = declare<UnitId>("unit");
};

/// The circles that actions have left. The zones of the rules are not among them.
struct ZoneTable : TypedTable {
  explicit ZoneTable(State& state) : TypedTable(state, "zones", 3) {}

  Column<Tick> left_tick = declare<Tick>("left_tick", Shown::to_all);
  Column<UnitId> source = declare<UnitId>("source", Shown::to_all);
  /// Among those that the source left on that tick.
  Column<std::int32_t> order = declare<std::int32_t>("order", Shown::to_all);
  Column<EffectId> effect = declare<EffectId>("effect", Shown::to_all);
  Column<Team> team = declare<Team>("team", Shown::to_all);
  /// The Side that it reaches, as that team sees it.
  Column<std::int32_t> side = declare<std::int32_t>("side", Shown::to_all);
  Column<Fixed> x = declare<Fixed>("x", Shown::to_all);
  Column<Fixed> y = declare<Fixed>("y", Shown::to_all);
  Column<Fixed> radius = declare<Fixed>("radius", Shown::to_all);
  /// 1 if `ends_at` is a value of the team's `turns_ended`, and 0 if it is a tick.
  Column<std::int32_t> in_turns = declare<std::int32_t>("in_turns", Shown::to_all);
  Column<std::int32_t> ends_at = declare<std::int32_t>("ends_at", Shown::to_all);
  /// Under fog: the teams that see it, with a bit for each from the lowest.
  Column<std::uint32_t> seen_by = declare<std::uint32_t>("seen_by", Shown::to_nobody);
};

/// The dead as they last stood, for as many ticks as anything refers to them.
struct DepartedTable : AttributeTable {
  DepartedTable(State& state, const Catalog& catalog) : AttributeTable(state, "departed", 1) {
    declare_attributes(catalog);
  }

  Column<UnitId> id = declare<UnitId>("id", Shown::to_all);
  Column<Fixed> x = declare<Fixed>("x", Shown::to_all);
  Column<Fixed> y = declare<Fixed>("y", Shown::to_all);
  Column<std::uint32_t> blocked = declare<std::uint32_t>("blocked");
  Column<Fixed> shield = declare<Fixed>("shield");
};

/// The effects that were in force on those units, with the instances of each taken together.
struct DepartedEffectTable : TypedTable {
  explicit DepartedEffectTable(State& state) : TypedTable(state, "departed_effects", 2) {}

  Column<UnitId> unit = declare<UnitId>("unit");
  Column<EffectId> effect = declare<EffectId>("effect");
  Column<std::int32_t> stacks = declare<std::int32_t>("stacks");
  /// In seconds or turns, as a formula reads it.
  Column<Fixed> remaining = declare<Fixed>("remaining");
};

/// A state, and typed access to its tables.
struct Tables {
  Tables(const Catalog& catalog, std::size_t state_slots)
      : units(state, catalog),
        effects(state, state_slots),
        departed(state, catalog),
        map_tables(catalog.map ? std::make_unique<MapTables>(state) : nullptr),
        fog_tables(catalog.fog ? std::make_unique<FogTables>(state) : nullptr) {}
  Tables(const Tables&) = delete;
  Tables& operator=(const Tables&) = delete;

  State state;
  ClockTable clock{state};
  TeamTable teams{state};
  RosterTable roster{state};
  UnitTable units;
  EffectTable effects;
  ContributorTable contributors{state};
  CooldownTable cooldowns{state};
  InventoryTable inventory{state};
  LastCommandTable last_commands{state};
  CastTable casts{state};
  ProjectileTable projectiles{state};
  DepartedTable departed;
  DepartedEffectTable departed_effects{state};
  SeatTable seats{state};
  OrderTable orders{state};
  ConductTable conduct{state};
  SpawnTable spawns{state};
  SpawnExtraTable spawn_extras{state};
  InitiativeTable initiative{state};
  PiercedTable pierced{state};
  ZoneTable zones{state};
  LifeTable lives{state};
  CorpseTable corpses{state};
  CorpsePassiveTable corpse_passives{state};
  ForgottenTable forgotten{state};
  /// Null on an open field.
  std::unique_ptr<MapTables> map_tables;
  /// Null without fog.
  std::unique_ptr<FogTables> fog_tables;
};

}  // namespace phalanx::sim
