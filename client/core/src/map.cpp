#include "phalanx/client/map.hpp"

#include <algorithm>
#include <initializer_list>
#include <span>
#include <string_view>
#include <utility>

#include "phalanx/sim/tables.hpp"

namespace phalanx::client {
namespace {

/// A table's rows by key, and its cells by name. One that the state lacks has no rows, and a column that it
/// lacks reads as 0.
class NamedTable {
 public:
  NamedTable(const sim::State& state, std::string_view name) : table_(state.find(name)) {}

  [[nodiscard]] std::pair<sim::Row, sim::Row> rows_with(std::initializer_list<sim::Cell> key) const {
    if (table_ == nullptr || table_->schema().key_columns < key.size()) return {};
    return table_->find_rows(key);
  }

  [[nodiscard]] sim::Cell cell(sim::Row row, std::string_view column) const {
    const auto found = table_->find_column(column);
    return found ? table_->column(*found)[row] : 0;
  }

 private:
  const sim::Table* table_;
};

bool is_terrain(const sim::TerrainMap& map, sim::Cell id) { return id >= 0 && id < std::ssize(map.terrains); }

template <class Visit>
void each_change(const sim::TerrainMap& map, const sim::State& state, Visit visit) {
  const std::span<const sim::Cell> rows = state.column("terrain_changes", "row");
  const std::span<const sim::Cell> columns = state.column("terrain_changes", "column");
  const std::span<const sim::Cell> terrains = state.column("terrain_changes", "terrain");
  for (std::size_t i = 0; i < std::min({rows.size(), columns.size(), terrains.size()}); ++i) {
    const sim::MapCell cell{columns[i], rows[i]};
    if (map.contains(cell) && is_terrain(map, terrains[i]))
      visit(TerrainChange{cell, static_cast<sim::TerrainId>(terrains[i])});
  }
}

}  // namespace

sim::TerrainId terrain_at(const sim::TerrainMap& map, const sim::State& state, sim::MapCell cell) {
  const NamedTable changes(state, "terrain_changes");
  const auto [row, end] = changes.rows_with({cell.row, cell.column});
  const sim::Cell changed = row < end && map.contains(cell) ? changes.cell(row, "terrain") : -1;
  return is_terrain(map, changed) ? static_cast<sim::TerrainId>(changed) : map.at(cell);
}

std::vector<sim::TerrainId> terrain_cells(const sim::TerrainMap& map, const sim::State& state) {
  std::vector<sim::TerrainId> cells = map.cells;
  each_change(map, state, [&](TerrainChange change) { cells[map.index_of(change.cell)] = change.terrain; });
  return cells;
}

std::vector<TerrainChange> terrain_changes(const sim::TerrainMap& map, const sim::State& before,
                                           const sim::State& after) {
  const sim::Table* old_table = before.find("terrain_changes");
  const sim::Table* new_table = after.find("terrain_changes");
  if (old_table != nullptr && new_table != nullptr && *old_table == *new_table) return {};
  std::vector<TerrainChange> changes;
  each_change(map, after, [&](TerrainChange change) {
    if (terrain_at(map, before, change.cell) != change.terrain) changes.push_back(change);
  });
  // A cell that is back to the map's terrain may have lost its row.
  const NamedTable remaining(after, "terrain_changes");
  each_change(map, before, [&](TerrainChange change) {
    const auto [row, end] = remaining.rows_with({change.cell.row, change.cell.column});
    if (row == end && map.at(change.cell) != change.terrain)
      changes.push_back({change.cell, map.at(change.cell)});
  });
  return changes;
}

std::vector<sim::Point> path_of(const sim::State& state, bool turns, sim::UnitId unit) {
  const NamedTable units(state, "units");
  const auto [row, units_end] = units.rows_with({number(unit)});
  if (row == units_end) return {};
  const sim::Point here{{units.cell(row, "x")}, {units.cell(row, "y")}};

  const NamedTable walkers(state, "walkers");
  const auto walker = [&, rows = walkers.rows_with({number(unit)})](std::string_view column) {
    return rows.first < rows.second ? walkers.cell(rows.first, column) : 0;
  };
  if (walker("route") == 0) {
    // With a flag, it waits for a way, and the straight line may lead through a wall.
    if (turns || walker("flags") != 0 || units.cell(row, "order") != number(sim::Order::move)) return {};
    return {here, {{units.cell(row, "order_x")}, {units.cell(row, "order_y")}}};
  }

  std::vector<sim::Point> path;
  if (!turns) path.push_back(here);
  const NamedTable waypoints(state, "waypoints");
  const sim::Cell first_leg = turns ? 0 : walker("leg");
  const auto [first, end] = waypoints.rows_with({units.cell(row, "team"), walker("route")});
  for (sim::Row corner = first; corner < end; ++corner) {
    if (waypoints.cell(corner, "leg") >= first_leg)
      path.push_back({{waypoints.cell(corner, "x")}, {waypoints.cell(corner, "y")}});
  }
  if (path.size() < 2) path.clear();
  return path;
}

}  // namespace phalanx::client
