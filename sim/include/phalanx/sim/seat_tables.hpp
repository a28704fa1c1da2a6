#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "phalanx/sim/column.hpp"
#include "phalanx/sim/command.hpp"
#include "phalanx/sim/player.hpp"

// Who gives the orders, what units have yet to do, and who has yet to come.

namespace phalanx::sim {

struct SeatTable : TypedTable {
  explicit SeatTable(State& state) : TypedTable(state, "seats", 1) {}

  Column<SeatId> id = declare<SeatId>("id", Shown::to_all);
  Column<Team> team = declare<Team>("team", Shown::to_all);
  Column<Player> player = declare<Player>("player", Shown::to_all);
  /// 1 once the seat has given up.
  Column<std::int32_t> conceded = declare<std::int32_t>("conceded", Shown::to_all);
  /// 1 while it has ended the turn, and its team has not.
  Column<std::int32_t> ended_turn = declare<std::int32_t>("ended_turn", Shown::to_all);
};

/// Only an attack-move stays in its queue once it has begun.
enum class OrderStage : std::int32_t { waiting, walking, fighting };
inline constexpr std::array<std::string_view, 3> order_stage_names{"waiting", "walking", "fighting"};

/// The commands that units have yet to carry out, each unit's in their order.
struct OrderTable : TypedTable {
  explicit OrderTable(State& state) : TypedTable(state, "orders", 2) {}

  Column<UnitId> unit = declare<UnitId>("unit");
  Column<std::int32_t> position = declare<std::int32_t>("position");
  Column<CommandKind> kind = declare<CommandKind>("kind");
  Column<UnitId> target = declare<UnitId>("target");
  Column<std::int32_t> subject = declare<std::int32_t>("subject");
  Column<Fixed> x = declare<Fixed>("x");
  Column<Fixed> y = declare<Fixed>("y");
  Column<OrderStage> stage = declare<OrderStage>("stage");
};

/// One row for each override of each living unit, in the order in which they are tried.
struct ConductTable : TypedTable {
  explicit ConductTable(State& state) : TypedTable(state, "conduct", 2) {}

  Column<UnitId> unit = declare<UnitId>("unit");
  Column<std::int32_t> position = declare<std::int32_t>("position");
  Column<OverrideId> rule = declare<OverrideId>("rule");
  /// 1 while the unit follows it.
  Column<std::int32_t> in_force = declare<std::int32_t>("in_force");
  /// How many of a lane's waypoints the unit has passed. Otherwise it is 1 once the unit has set out for the
  /// override's place.
  Column<std::int32_t> progress = declare<std::int32_t>("progress");
  /// Where the unit was born or, for the place "here", where it stood when the override took hold.
  Column<Fixed> home_x = declare<Fixed>("home_x");
  Column<Fixed> home_y = declare<Fixed>("home_y");
};

/// The spawns that are still to come.
struct SpawnTable : TypedTable {
  explicit SpawnTable(State& state) : TypedTable(state, "spawns", 1) {}

  /// Its place among the scenario's spawns, from 1.
  Column<std::int32_t> id = declare<std::int32_t>("id");
  Column<UnitTypeId> type = declare<UnitTypeId>("type");
  Column<Team> team = declare<Team>("team");
  Column<SeatId> seat = declare<SeatId>("seat");
  Column<Fixed> x = declare<Fixed>("x");
  Column<Fixed> y = declare<Fixed>("y");
  Column<std::int32_t> count = declare<std::int32_t>("count");
  Column<std::int32_t> columns = declare<std::int32_t>("columns");
  Column<Fixed> spacing_x = declare<Fixed>("spacing_x");
  Column<Fixed> spacing_y = declare<Fixed>("spacing_y");
  Column<Fixed> jitter = declare<Fixed>("jitter");
  /// 1 if the next two count the turns that its team has played, and 0 if they count ticks.
  Column<std::int32_t> in_turns = declare<std::int32_t>("in_turns");
  Column<std::int32_t> due_at = declare<std::int32_t>("due_at");
  Column<std::int32_t> every = declare<std::int32_t>("every");
  /// 0 for no end.
  Column<std::int32_t> times_left = declare<std::int32_t>("times_left");
};

enum class SpawnExtra : std::int32_t { attribute, passive, item, equipped, conduct };
inline constexpr std::array<std::string_view, 5> spawn_extra_names{"attribute", "passive", "item", "equipped",
                                                                   "conduct"};

/// What those spawns give their units on top of the type's own.
struct SpawnExtraTable : TypedTable {
  explicit SpawnExtraTable(State& state) : TypedTable(state, "spawn_extras", 2) {}

  Column<std::int32_t> spawn = declare<std::int32_t>("spawn");
  Column<std::int32_t> position = declare<std::int32_t>("position");
  Column<SpawnExtra> kind = declare<SpawnExtra>("kind");
  Column<std::int32_t> subject = declare<std::int32_t>("subject");
  /// Of an attribute.
  Column<Fixed> amount = declare<Fixed>("amount");
};

/// Has a row for each living unit if turns go by initiative, and otherwise none.
struct InitiativeTable : TypedTable {
  explicit InitiativeTable(State& state) : TypedTable(state, "initiative", 1) {}

  Column<UnitId> unit = declare<UnitId>("unit", Shown::to_all);
  /// The clock on which this unit's durations and cooldowns in turns run, in place of its team's.
  Column<std::int32_t> turns_ended = declare<std::int32_t>("turns_ended", Shown::to_all);
  /// The last round, from 1, in which its turn came. Every team's `turns_ended` counts the rounds that are
  /// over.
  Column<std::int32_t> round = declare<std::int32_t>("round", Shown::to_all);
};

}  // namespace phalanx::sim
