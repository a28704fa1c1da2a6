#pragma once

#include <array>
#include <string_view>

#include "phalanx/sim/column.hpp"

namespace phalanx::sim {

// What each team sees and has seen.

/// A team's bit in a `seen_by` column.
constexpr std::uint32_t sight_bit(Team team) { return 1U << (index(team) - 1) % 32U; }

enum class Sighting : std::int32_t { in_sight, out_of_sight, dead };
inline constexpr std::array<std::string_view, 3> sighting_names{"in_sight", "out_of_sight", "dead"};

/// Each unit that a team has seen and not forgotten, its own among them.
struct SightingTable : TypedTable {
  explicit SightingTable(State& state) : TypedTable(state, "sightings", 2) {}

  Column<Team> team = declare<Team>("team");
  /// The unit's id in that team's view. They count up from 1, in the order in which the team first saw them.
  Column<std::int32_t> number = declare<std::int32_t>("number");
  Column<UnitId> unit = declare<UnitId>("unit", Shown::to_nobody);
  /// As far as the team knows.
  Column<Sighting> status = declare<Sighting>("status");
  /// When it last came into sight, and when it last left it or was seen dead.
  Column<Tick> came_tick = declare<Tick>("came_tick");
  Column<Tick> left_tick = declare<Tick>("left_tick");
  /// Where it was last seen, unless it is in sight.
  Column<Fixed> x = declare<Fixed>("x");
  Column<Fixed> y = declare<Fixed>("y");
};

/// The unique id that each effect instance has in the view of each team that has seen it.
struct SeenInstanceTable : TypedTable {
  explicit SeenInstanceTable(State& state) : TypedTable(state, "seen_instances", 4) {}

  Column<Team> team = declare<Team>("team", Shown::to_nobody);
  Column<UnitId> holder = declare<UnitId>("holder");
  Column<EffectId> effect = declare<EffectId>("effect");
  Column<EffectUid> uid = declare<EffectUid>("uid");
  Column<std::int32_t> number = declare<std::int32_t>("number");
  /// 0 while it is held. The row stays for the tick on which it goes, whose events name it.
  Column<Tick> gone_tick = declare<Tick>("gone_tick");
};

/// Its rows are those of `teams`.
struct ViewerTable : TypedTable {
  explicit ViewerTable(State& state) : TypedTable(state, "viewers", 1) {}

  /// A view has only its own team's row, and so says whose it is.
  Column<Team> team = declare<Team>("team");
  Column<std::int32_t> instances_seen = declare<std::int32_t>("instances_seen");
  /// The last number that it has given a unit.
  Column<std::int32_t> units_seen = declare<std::int32_t>("units_seen");
};

/// The enemies that a team sees for a moment because they have struck.
struct RevealTable : TypedTable {
  explicit RevealTable(State& state) : TypedTable(state, "reveals", 2) {}

  Column<Team> team = declare<Team>("team", Shown::to_nobody);
  Column<UnitId> unit = declare<UnitId>("unit");
  /// A tick, or in turns a value of the team's `turns_ended`.
  Column<std::int32_t> ends_at = declare<std::int32_t>("ends_at");
};

/// The cells of a map that a team has seen, 32 to a row of the table. The lowest bit is column `32 * word`.
struct SeenCellTable : TypedTable {
  explicit SeenCellTable(State& state) : TypedTable(state, "seen_cells", 3) {}

  Column<Team> team = declare<Team>("team");
  Column<std::int32_t> row = declare<std::int32_t>("row");
  Column<std::int32_t> word = declare<std::int32_t>("word");
  Column<std::uint32_t> ever = declare<std::uint32_t>("ever");
  Column<std::uint32_t> now = declare<std::uint32_t>("now");
};

/// `terrain_changes` as each team last saw them. A view has its team's in that table.
struct KnownTerrainTable : TypedTable {
  explicit KnownTerrainTable(State& state) : TypedTable(state, "known_terrain", 3) {}

  Column<Team> team = declare<Team>("team", Shown::to_nobody);
  Column<std::int32_t> row = declare<std::int32_t>("row");
  Column<std::int32_t> column = declare<std::int32_t>("column");
  Column<std::int32_t> terrain = declare<std::int32_t>("terrain");
};

/// The tables that only a battle under fog has.
struct FogTables {
  explicit FogTables(State& state)
      : viewers(state),
        sightings(state),
        seen_cells(state),
        seen_instances(state),
        reveals(state),
        known_terrain(state) {}

  ViewerTable viewers;
  SightingTable sightings;
  SeenCellTable seen_cells;
  SeenInstanceTable seen_instances;
  RevealTable reveals;

  KnownTerrainTable known_terrain;
};

}  // namespace phalanx::sim
