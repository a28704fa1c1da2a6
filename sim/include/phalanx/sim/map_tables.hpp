#pragma once

#include <cstdint>

#include "phalanx/sim/column.hpp"

namespace phalanx::sim {

/// The cells whose terrain is not what the map began with.
struct TerrainChangeTable : TypedTable {
  explicit TerrainChangeTable(State& state) : TypedTable(state, "terrain_changes", 2) {}

  Column<std::int32_t> row = declare<std::int32_t>("row");
  Column<std::int32_t> column = declare<std::int32_t>("column");
  /// A position in `Catalog::terrains`.
  Column<std::int32_t> terrain = declare<std::int32_t>("terrain");
};

/// The bits of `walkers.flags`, lowest first.
enum class WalkerFlag : std::int32_t {
  needs_route,  ///< Its route is out of date, and it follows that only until it gets another.
  waiting,      ///< It can get no nearer, and looks again from time to time.
  straight,     ///< When it last looked, it could go straight for its goal.
  bypassing,    ///< Its route is its own, and leads past bodies that were in its way.
};

/// How each living unit is finding its way. Its rows are those of `units`.
struct WalkerTable : TypedTable {
  explicit WalkerTable(State& state) : TypedTable(state, "walkers", 1) {}

  Column<UnitId> unit = declare<UnitId>("unit");
  /// One of its team's routes, or 0 if it stands or goes straight. In turns it is the way of its last move.
  Column<std::int32_t> route = declare<std::int32_t>("route");
  /// The waypoint that it makes for, and the point on its way there that it aims at.
  Column<std::int32_t> leg = declare<std::int32_t>("leg");
  Column<Fixed> x = declare<Fixed>("x");
  Column<Fixed> y = declare<Fixed>("y");
  /// The goal that the route was found for.
  Column<Fixed> goal_x = declare<Fixed>("goal_x");
  Column<Fixed> goal_y = declare<Fixed>("goal_y");
  /// On cells: how far it has come toward its next step.
  Column<Fixed> stride = declare<Fixed>("stride");
  /// On cells: the enemy that wanted the same cell, so that neither got it.
  Column<UnitId> rival = declare<UnitId>("rival");
  Column<std::uint32_t> flags = declare<std::uint32_t>("flags");

  [[nodiscard]] bool has(Row row, WalkerFlag flag) const { return (flags[row] & bit(flag)) != 0; }
  void set(Row row, WalkerFlag flag, bool on) {
    flags.set(row, on ? flags[row] | bit(flag) : flags[row] & ~bit(flag));
  }
};

/// The corners of the routes that units follow. Leg 0 is where a route starts.
struct WaypointTable : TypedTable {
  explicit WaypointTable(State& state) : TypedTable(state, "waypoints", 3) {}

  Column<Team> team = declare<Team>("team");
  Column<std::int32_t> route = declare<std::int32_t>("route");
  Column<std::int32_t> leg = declare<std::int32_t>("leg");
  Column<Fixed> x = declare<Fixed>("x");
  Column<Fixed> y = declare<Fixed>("y");

  [[nodiscard]] Point position(Row row) const { return {x[row], y[row]}; }
};

/// The routes that a team's other units may join, with the goal and the body that each was found for.
struct SharedRouteTable : TypedTable {
  explicit SharedRouteTable(State& state) : TypedTable(state, "shared_routes", 2) {}

  Column<Team> team = declare<Team>("team", Shown::to_nobody);
  Column<std::int32_t> route = declare<std::int32_t>("route");
  Column<UnitTypeId> type = declare<UnitTypeId>("type");
  Column<Fixed> radius = declare<Fixed>("radius");
  Column<Fixed> goal_x = declare<Fixed>("goal_x");
  Column<Fixed> goal_y = declare<Fixed>("goal_y");
};

/// How much more each team has searched for paths than its ticks allow. Its rows are those of `teams`.
struct SearchDebtTable : TypedTable {
  explicit SearchDebtTable(State& state) : TypedTable(state, "search_debts", 1) {}

  Column<Team> team = declare<Team>("team", Shown::to_nobody);
  Column<std::int32_t> work = declare<std::int32_t>("work");
  /// For how many ticks in a row some of its units have had to wait for a route.
  Column<std::int32_t> behind_ticks = declare<std::int32_t>("behind_ticks");
};

/// The tables that only a battle with a map has.
struct MapTables {
  explicit MapTables(State& state)
      : terrain_changes(state), walkers(state), waypoints(state), shared_routes(state), search_debts(state) {}

  TerrainChangeTable terrain_changes;
  WalkerTable walkers;
  WaypointTable waypoints;
  SharedRouteTable shared_routes;
  SearchDebtTable search_debts;
};

}  // namespace phalanx::sim
