#include <algorithm>
#include <cstdlib>
#include <optional>
#include <span>
#include <tuple>

#include "named_table.hpp"
#include "phalanx/client/map.hpp"
#include "phalanx/sim/tables.hpp"

namespace phalanx::client {
namespace {

std::vector<sim::Point> corners_of(const sim::State& state, bool turns, sim::UnitId unit) {
  const NamedTable units(state, "units");
  const auto [row, units_end] = units.rows_with({number(unit)});
  if (row == units_end) return {};
  const sim::Point here{{units.cell(row, "x")}, {units.cell(row, "y")}};

  const NamedTable walkers(state, "walkers");
  const auto walker = [&, rows = walkers.rows_with({number(unit)})](std::string_view column) {
    return rows.first < rows.second ? walkers.cell(rows.first, column) : 0;
  };
  if (walker("route") == 0) {
    // While it waits for a route, the straight line may lead through a wall.
    if (turns || (walker("flags") & bit(sim::WalkerFlag::needs_route)) != 0 ||
        units.cell(row, "order") != number(sim::Order::move))
      return {};
    return {here, {{units.cell(row, "order_x")}, {units.cell(row, "order_y")}}};
  }

  std::vector<sim::Point> path;
  if (!turns) path = {here, {{walker("x")}, {walker("y")}}};
  const NamedTable waypoints(state, "waypoints");
  const sim::Cell first_leg = turns ? 0 : walker("leg");
  const auto [first, end] = waypoints.rows_with({units.cell(row, "team"), walker("route")});
  for (sim::Row corner = first; corner < end; ++corner) {
    if (waypoints.cell(corner, "leg") >= first_leg)
      path.push_back({{waypoints.cell(corner, "x")}, {waypoints.cell(corner, "y")}});
  }
  // It mostly aims at the waypoint itself.
  path.erase(std::ranges::unique(path).begin(), path.end());
  return path;
}

std::int32_t facing_of(const sim::State& state, sim::UnitId unit) {
  const NamedTable units(state, "units");
  const NamedTable teams(state, "teams");
  const auto [team, end] = teams.rows_with({units.cell(units.rows_with({number(unit)}).first, "team")});
  return team < end && teams.cell(team, "facing") < 0 ? -1 : 1;
}

/// Takes the step that the simulation takes: the straightest that leads nearer and is open. The catalog does
/// not say what a unit crosses, so with none open it takes the straightest of all.
sim::MapCell step_toward(const sim::TerrainMap& map, const sim::State& state, std::int32_t facing,
                         sim::MapCell from, sim::MapCell goal) {
  const auto is_closed = [&](sim::MapCell cell) {
    return map[terrain_at(map, state, cell)].has(sim::Blocks::move);
  };
  const sim::Metric metric = map.metric();
  const sim::Point here = map.centre(from);
  const sim::Point end = map.centre(goal);
  std::optional<std::tuple<bool, std::int64_t, std::int32_t, std::int32_t>> best_rank;
  sim::MapCell best = goal;
  for (std::int32_t i = 0; i < 9; ++i) {
    const sim::MapCell cell{from.column + i % 3 - 1, from.row + i / 3 - 1};
    const sim::Point at = map.centre(cell);
    if (metric.steps_length(here, at) != map.cell_size.raw ||
        metric.steps_length(at, end) >= metric.steps_length(here, end))
      continue;
    const bool cuts_corner = !map.is_hex() && cell.column != from.column && cell.row != from.row &&
                             (is_closed({from.column, cell.row}) || is_closed({cell.column, from.row}));
    const std::int64_t across = (at.x - end.x).wide();
    const std::int64_t down = (at.y - end.y).wide();
    const std::tuple rank(is_closed(cell) || cuts_corner, across * across + down * down,
                          std::abs(cell.row - from.row) * (map.is_hex() ? 1 : -1),
                          (here.x - at.x).raw * facing);
    if (best_rank && *best_rank <= rank) continue;
    best_rank = rank;
    best = cell;
  }
  return best;
}

/// On cells a straight line between two corners may cross a wall that the steps between them go round.
std::vector<sim::Point> cells_between(const sim::TerrainMap& map, const sim::State& state,
                                      std::int32_t facing, std::span<const sim::Point> corners) {
  const auto cell_of = [&](sim::Point point) {
    const auto [column, row] = map.cell_at(point, facing);
    return sim::MapCell{std::clamp(column, 0, map.width - 1), std::clamp(row, 0, map.height - 1)};
  };
  sim::MapCell cell = cell_of(corners.front());
  std::vector<sim::Point> path{map.centre(cell)};
  for (const sim::Point corner : corners) {
    for (const sim::MapCell goal = cell_of(corner); cell != goal;) {
      cell = path.size() < max_path_cells ? step_toward(map, state, facing, cell, goal) : goal;
      path.push_back(map.centre(cell));
    }
  }
  return path;
}

}  // namespace

std::vector<sim::Point> path_of(const sim::Catalog& catalog, const sim::State& state, sim::UnitId unit) {
  std::vector<sim::Point> path = corners_of(state, catalog.turns, unit);
  if (!path.empty() && catalog.map && catalog.map->movement == sim::Movement::cells)
    path = cells_between(*catalog.map, state, facing_of(state, unit), path);
  if (path.size() < 2) path.clear();
  return path;
}

}  // namespace phalanx::client
