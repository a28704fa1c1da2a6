#include "sim/map_oracle.hpp"

#include <cmath>
#include <complex>
#include <numbers>

#include "phalanx/sim/rules.hpp"

namespace phalanx::sim::testing {
namespace {

using Vector = std::complex<double>;

Vector vector_of(Point point) { return {static_cast<double>(point.x.raw), static_cast<double>(point.y.raw)}; }

double distance_to_cell(const Grid& grid, MapCell cell, Point point) {
  const Vector offset = vector_of(point) - vector_of(grid.centre(cell));
  const int sides = grid.is_hex() ? 6 : 4;
  const double half = grid.cell_size.raw / 2.0;
  const double half_side = half * std::tan(std::numbers::pi / sides);
  double nearest = INFINITY;
  bool is_inside = true;
  for (int side = 0; side < sides; ++side) {
    const Vector turned = offset * std::polar(1.0, 2 * std::numbers::pi * side / sides);
    is_inside = is_inside && turned.real() < half;
    nearest =
        std::min(nearest, std::abs(turned - Vector(half, std::clamp(turned.imag(), -half_side, half_side))));
  }
  return is_inside ? 0 : nearest;
}

/// In cells, or 0 if there is no such step.
double step_length(const TerrainMap& map, MapCell from, MapCell to, double diagonal) {
  if (!map.admits(to)) return 0;
  const double apart = std::abs(vector_of(map.centre(from)) - vector_of(map.centre(to))) / map.cell_size.raw;
  if (apart < 1.01) return std::round(apart);
  return !map.is_hex() && map.admits({from.column, to.row}) && map.admits({to.column, from.row}) ? diagonal
                                                                                                 : 0;
}

}  // namespace

TerrainMap map_now(const Battle& battle) {
  TerrainMap map = *battle.rules().catalog.map;
  const TerrainChangeTable& changes = battle.tables().map_tables->terrain_changes;
  for (Row row = 0; row < changes.rows(); ++row)
    map.cells[map.index_of({changes.column[row], changes.row[row]})] =
        static_cast<TerrainId>(changes.terrain[row]);
  return map;
}

double room_at(const TerrainMap& map, Point point, TerrainSet crosses) {
  constexpr std::int32_t around = 6;
  const MapCell middle = map.cell_at(point);
  double room = (around - 2) * map.cell_size.raw;
  for (std::int32_t row = middle.row - around; row <= middle.row + around; ++row) {
    for (std::int32_t column = middle.column - around; column <= middle.column + around; ++column) {
      if (!map.admits({column, row}, crosses))
        room = std::min(room, distance_to_cell(map, {column, row}, point));
    }
  }
  return room;
}

std::vector<double> costs_from(const TerrainMap& map, MapCell start, double diagonal) {
  std::vector<double> costs(map.cells.size(), INFINITY);
  costs[map.index_of(start)] = 0;
  std::vector<MapCell> queue{start};
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const MapCell from = queue[next];
    for (std::int32_t around = 0; around < 9; ++around) {
      const MapCell to{from.column + around % 3 - 1, from.row + around / 3 - 1};
      const double length = step_length(map, from, to, diagonal);
      const double cost = costs[map.index_of(from)] + length * map[map.at(to)].cost.raw / Fixed::scale;
      if (length == 0 || cost > costs[map.index_of(to)] - 1e-9) continue;
      costs[map.index_of(to)] = cost;
      queue.push_back(to);
    }
  }
  return costs;
}

}  // namespace phalanx::sim::testing
