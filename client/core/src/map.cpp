#include "phalanx/client/map.hpp"

#include <algorithm>
#include <span>

#include "named_table.hpp"

namespace phalanx::client {
namespace {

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

}  // namespace phalanx::client
