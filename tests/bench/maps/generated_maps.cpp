#include "generated_maps.hpp"

#include <algorithm>
#include <vector>

#include "dice.hpp"

namespace phalanx::bench {
namespace {

using sim::MapCell;
using sim::TerrainId;
using sim::TerrainMap;

TerrainMap filled(int side, TerrainId terrain) {
  TerrainMap map;
  map.width = map.height = side;
  map.terrains = {{.symbol = "."}, {.symbol = "#", .blocks = (1U << sim::blocks_names.size()) - 1}};
  map.cells.assign(static_cast<std::size_t>(side) * side, terrain);
  return map;
}

void paint(TerrainMap& map, MapCell corner, int width, int height, TerrainId terrain) {
  for (int row = corner.row; row < corner.row + height; ++row) {
    for (int column = corner.column; column < corner.column + width; ++column) {
      if (map.contains({column, row})) map.cells[map.index_of({column, row})] = terrain;
    }
  }
}

TerrainMap noise(int side, int percent_wall) {
  TerrainMap map = filled(side, TerrainId::floor);
  Dice dice;
  for (TerrainId& cell : map.cells) {
    if (dice.below(100) < percent_wall) cell = TerrainId::wall;
  }
  return map;
}

int walls_around(const TerrainMap& map, MapCell cell) {
  int walls = 0;
  for (int i = 0; i < 9; ++i) walls += map.admits({cell.column + i % 3 - 1, cell.row + i / 3 - 1}) ? 0 : 1;
  return walls;
}

}  // namespace

TerrainMap rooms(int side) {
  constexpr int pitch = 16;
  TerrainMap map = filled(side, TerrainId::wall);
  Dice dice;
  for (int row = 0; row < side; row += pitch) {
    for (int column = 0; column < side; column += pitch) {
      paint(map, {column, row}, pitch - 1, pitch - 1, TerrainId::floor);
      if (dice.below(5) > 0)
        paint(map, {column + pitch - 1, row + dice.below(pitch - 2)}, 1, 2, TerrainId::floor);
      if (dice.below(5) > 0)
        paint(map, {column + dice.below(pitch - 2), row + pitch - 1}, 2, 1, TerrainId::floor);
    }
  }
  return map;
}

TerrainMap caves(int side) {
  TerrainMap map = noise(side, 45);
  for (int pass = 0; pass < 5; ++pass) {
    const TerrainMap before = map;
    for (MapCell cell; cell.row < side; ++cell.row) {
      for (cell.column = 0; cell.column < side; ++cell.column)
        paint(map, cell, 1, 1, walls_around(before, cell) >= 5 ? TerrainId::wall : TerrainId::floor);
    }
  }
  return map;
}

TerrainMap maze(int side) {
  constexpr int corridor = 3;
  constexpr int pitch = corridor + 1;
  TerrainMap map = filled(side, TerrainId::wall);
  Dice dice;
  for (std::vector<MapCell> trail(1); !trail.empty();) {
    const auto [column, row] = trail.back();
    std::vector<MapCell> choices{
        {column - pitch, row}, {column + pitch, row}, {column, row - pitch}, {column, row + pitch}};
    std::erase_if(choices, [&](MapCell cell) { return !map.contains(cell) || map.admits(cell); });
    if (choices.empty()) {
      trail.pop_back();
      continue;
    }
    const MapCell next = choices[dice.below(static_cast<int>(choices.size()))];
    paint(map, {std::min(column, next.column), std::min(row, next.row)},
          corridor + (next.row == row ? pitch : 0), corridor + (next.row == row ? 0 : pitch),
          TerrainId::floor);
    trail.push_back(next);
  }
  return map;
}

TerrainMap scattered(int side) { return noise(side, 20); }

TerrainMap battlefield() {
  TerrainMap map = filled(512, TerrainId::floor);
  Dice dice;
  for (int wall = 0; wall < 200; ++wall) {
    const MapCell corner{64 + dice.below(344), dice.below(512)};
    const int length = 10 + dice.below(31);
    const bool runs_down = dice.below(3) > 0;
    paint(map, corner, runs_down ? 2 : length, runs_down ? length : 2, TerrainId::wall);
  }
  paint(map, {sealed_yard.column - 10, sealed_yard.row - 10}, 21, 21, TerrainId::wall);
  paint(map, {sealed_yard.column - 8, sealed_yard.row - 8}, 17, 17, TerrainId::floor);
  return map;
}

}  // namespace phalanx::bench
