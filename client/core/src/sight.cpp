#include "phalanx/client/sight.hpp"

#include <algorithm>

#include "named_table.hpp"

namespace phalanx::client {
namespace {

constexpr std::int32_t cells_in_a_word = 32;

Sighting sighting_at(const sim::State& state, const NamedTable& table, sim::Row row) {
  const sim::Cell unit = table.cell(row, "number");
  const NamedTable roster(state, "roster");
  const NamedTable units(state, "units");
  const auto place = [&](std::string_view axis) {
    return sim::Fixed{units.cell_of(unit, axis).value_or(table.cell(row, axis))};
  };
  return {.unit = sim::UnitId{unit},
          .type = sim::UnitTypeId{roster.cell_of(unit, "type").value_or(-1)},
          .team = sim::Team{roster.cell_of(unit, "team").value_or(0)},
          .status = sim::Sighting{std::clamp(table.cell(row, "status"), 0, number(sim::Sighting::dead))},
          .came_tick = {table.cell(row, "came_tick")},
          .left_tick = {table.cell(row, "left_tick")},
          .at = {place("x"), place("y")}};
}

CellSight sight_in_word(sim::Cell ever, sim::Cell now, std::int32_t position) {
  const auto has = [&](sim::Cell word) { return (static_cast<std::uint32_t>(word) >> position & 1U) != 0; };
  if (has(now)) return CellSight::in_sight;
  return has(ever) ? CellSight::seen_before : CellSight::never_seen;
}

}  // namespace

sim::Team view_team(const sim::State& state) {
  // The whole battle has a row for each team, and its sightings have the true ids.
  const std::span<const sim::Cell> viewers = state.column("viewers", "team");
  if (viewers.size() != 1) return sim::Team::none;
  const std::span<const sim::Cell> true_ids = state.column("sightings", "unit");
  const bool is_view = NamedTable(state, "teams").rows() > 1 || true_ids.empty() || true_ids.front() == 0;
  return is_view ? sim::Team{viewers.front()} : sim::Team::none;
}

bool has_secrets(const sim::State& state, sim::UnitId unit) {
  const sim::Team viewer = view_team(state);
  if (viewer == sim::Team::none) return false;
  if (const auto side = NamedTable(state, "units").cell_of(number(unit), "allegiance"))
    return *side != number(viewer);
  return NamedTable(state, "roster").cell_of(number(unit), "team") != number(viewer);
}

std::vector<Sighting> sightings_in(const sim::State& state) {
  const NamedTable table(state, "sightings");
  std::vector<Sighting> sightings;
  for (auto [row, end] = table.rows_with({number(view_team(state))}); row < end; ++row)
    sightings.push_back(sighting_at(state, table, row));
  return sightings;
}

std::optional<Sighting> sighting_of(const sim::State& state, sim::UnitId unit) {
  const NamedTable table(state, "sightings");
  const auto [row, end] = table.rows_with({number(view_team(state)), number(unit)});
  return row < end ? std::optional(sighting_at(state, table, row)) : std::nullopt;
}

CellSight sight_at(const sim::State& state, sim::MapCell cell) {
  const sim::Team viewer = view_team(state);
  if (viewer == sim::Team::none) return CellSight::in_sight;
  const NamedTable table(state, "seen_cells");
  const auto [row, end] = table.rows_with({number(viewer), cell.row, cell.column / cells_in_a_word});
  if (row == end || cell.column < 0) return CellSight::never_seen;
  return sight_in_word(table.cell(row, "ever"), table.cell(row, "now"), cell.column % cells_in_a_word);
}

std::vector<CellSight> sight_cells(const sim::TerrainMap& map, const sim::State& state) {
  const sim::Team viewer = view_team(state);
  std::vector<CellSight> cells(map.cells.size(),
                               viewer == sim::Team::none ? CellSight::in_sight : CellSight::never_seen);
  const NamedTable table(state, "seen_cells");
  for (auto [row, end] = table.rows_with({number(viewer)}); row < end; ++row) {
    const sim::Cell word = table.cell(row, "word");
    if (word < 0 || word > map.width / cells_in_a_word) continue;
    const sim::Cell ever = table.cell(row, "ever");
    const sim::Cell now = table.cell(row, "now");
    sim::MapCell cell{word * cells_in_a_word, table.cell(row, "row")};
    for (std::int32_t i = 0; i < cells_in_a_word && map.contains(cell); ++i, ++cell.column)
      cells[map.index_of(cell)] = sight_in_word(ever, now, i);
  }
  return cells;
}

}  // namespace phalanx::client
