#include "map/field_of_view.hpp"

#include <algorithm>

#include "map/outline.hpp"
#include "map/sight.hpp"

namespace phalanx::sim {

namespace {

constexpr std::uint8_t in_shadow = 1;
constexpr std::uint8_t on_an_edge = 2;

CellRun run_of(std::int32_t row, std::int32_t first, std::int32_t last) {
  return {static_cast<std::int16_t>(row), static_cast<std::int16_t>(first), static_cast<std::int16_t>(last)};
}

bool passes_a_corner(const Outline& outline, Point from, Point to) {
  const Outline::Offset start = outline.offset_of(from);
  const Outline::Offset way = outline.offset_of(to) - start;
  return std::ranges::any_of(outline.corners(), [&](Outline::Offset corner) {
    const Outline::Offset seen = corner - start;
    return way.cross(seen) == 0 && way.dot(seen) > 0 && way.dot(seen) < way.dot(way);
  });
}

/// An obstacle that has only obstacles around it hides nothing that those do not.
bool is_buried(const Board& board, MapCell cell, TerrainSet obstacles) {
  bool buried = true;
  CellBox{{cell.column - 1, cell.row - 1}, {cell.column + 1, cell.row + 1}}.for_each(
      [&](MapCell other) { buried = buried && board.is_among(other, obstacles); });
  return buried;
}

std::size_t place_in_window(std::int32_t column, std::int32_t row, std::int32_t reach) {
  return static_cast<std::size_t>(std::int64_t{row + reach} * (2 * reach + 1) + column + reach);
}

}  // namespace

const FieldsOfView::Shadow& FieldsOfView::shadow_of(const Grid& grid, MapCell from, MapCell obstacle,
                                                    std::int32_t reach) {
  const auto [entry, is_new] = shadows_.try_emplace({reach, from.row, obstacle.column, obstacle.row});
  Shadow& shadow = entry->second;
  if (!is_new) return shadow;
  const Outline outline(grid, obstacle);
  const Point eye = grid.centre(from);
  // What it hides lies beyond it, give or take a cell.
  const std::int32_t rise = obstacle.row - from.row;
  const CellBox beyond{
      {obstacle.column > 1 ? obstacle.column - 1 : -reach, from.row + (rise > 1 ? rise - 1 : -reach)},
      {obstacle.column < -1 ? obstacle.column + 1 : reach, from.row + (rise < -1 ? rise + 1 : reach)}};
  beyond.for_each([&](MapCell cell) {
    const std::int32_t row = cell.row - from.row;
    if (cell == obstacle) return;
    if (!outline.is_cut_by(eye, grid.centre(cell))) {
      if (passes_a_corner(outline, eye, grid.centre(cell))) shadow.grazed.push_back({cell.column, row});
    } else if (!shadow.hidden.empty() && shadow.hidden.back().row == row &&
               shadow.hidden.back().last + 1 == cell.column) {
      ++shadow.hidden.back().last;
    } else {
      shadow.hidden.push_back(run_of(row, cell.column, cell.column));
    }
  });
  return shadow;
}

void FieldsOfView::cast_shadows(const Board& board, MapCell from, std::int32_t reach) {
  const TerrainSet obstacles = board.blocking(Blocks::sight);
  const MapCell pattern{0, board.is_hex() ? from.row & 1 : 0};
  window_.assign(place_in_window(reach, reach, reach) + 1, board.is_among(from, obstacles) ? in_shadow : 0);
  if (board.openness(from) > reach || board.is_among(from, obstacles)) return;
  CellBox{{-reach, -reach}, {reach, reach}}.for_each([&](MapCell offset) {
    const MapCell cell{from.column + offset.column, from.row + offset.row};
    if (!board.is_among(cell, obstacles) || is_buried(board, cell, obstacles)) return;
    const Shadow& shadow = shadow_of(board, pattern, {offset.column, pattern.row + offset.row}, reach);
    for (const CellRun& run : shadow.hidden)
      std::fill_n(&window_[place_in_window(run.first, run.row, reach)], run.last - run.first + 1, in_shadow);
    for (const MapCell grazed : shadow.grazed)
      window_[place_in_window(grazed.column, grazed.row, reach)] |= on_an_edge;
  });
}

void FieldsOfView::add_runs(const Board& board, MapCell from, Fixed distance) {
  const std::int32_t reach = distance.raw / board.row_height().raw + 1;
  const Metric metric = board.metric();
  const Point eye = board.centre(from);
  const std::int64_t beside =
      metric.counts_steps() ? squared(board.cell_size) : squared(board.cell_size) * 9 / 4;
  const std::size_t first = runs_.size();
  cast_shadows(board, from, reach);
  CellBox{from, from}.grown(reach, board).for_each([&](MapCell cell) {
    const Point centre = board.centre(cell);
    const std::int64_t apart = distance_squared(metric, eye, centre);
    const std::uint8_t lies = window_[place_in_window(cell.column - from.column, cell.row - from.row, reach)];
    const auto is_clear = [&] {
      return lies == 0 ||
             (lies == on_an_edge &&
              is_line_clear(board, eye, centre, board.blocking(Blocks::sight), std::array{centre}));
    };
    if (apart > beside && (apart > squared(distance) || !is_clear())) return;
    if (runs_.size() > first && runs_.back().row == cell.row && runs_.back().last + 1 == cell.column) {
      ++runs_.back().last;
    } else {
      runs_.push_back(run_of(cell.row, cell.column, cell.column));
    }
  });
}

FieldsOfView::Id FieldsOfView::find(const Board& board, MapCell from, Fixed distance) {
  distance = std::min(distance, board.row_height() * limits::max_sight_in_cells);
  newest_.resize(board.map().cells.size());
  const std::size_t cell = board.index_of(from);
  for (Id next = newest_[cell]; next != 0; next = fields_[next - 1].next) {
    if (fields_[next - 1].distance == distance) return next - 1;
  }
  const std::size_t first_run = runs_.size();
  add_runs(board, from, distance);
  fields_.push_back({distance, newest_[cell], cell, first_run, runs_.size() - first_run});
  newest_[cell] = static_cast<Id>(fields_.size());
  return newest_[cell] - 1;
}

void FieldsOfView::forget() {
  for (const Field& field : fields_) newest_[field.cell] = 0;
  fields_.clear();
  runs_.clear();
  ++edition_;
}

void FieldsOfView::make_room() {
  constexpr std::size_t most_runs = 4'000'000;
  constexpr std::size_t most_shadows = 50'000;
  if (runs_.size() > most_runs) forget();
  if (shadows_.size() > most_shadows) shadows_.clear();
}

}  // namespace phalanx::sim
