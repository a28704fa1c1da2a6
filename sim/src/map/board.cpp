#include "map/board.hpp"

namespace phalanx::sim {
namespace {

constexpr std::int32_t most_openness = 32;

}  // namespace

Board::Board(const TerrainMap& map)
    : Grid(map),
      map_(&map),
      cells_(map.cells),
      openness_(cells_.size()),
      counts_(map.terrains.size()),
      rise_(row_height().raw),
      margin_(is_hex() ? 2 : 1),
      low_(centre({-1, -1})),
      high_(centre({width, height})),
      columns_(origin.x, cell_size, width),
      rows_(origin.y, row_height(), height) {
  for (std::size_t id = 0; id < map.terrains.size(); ++id) {
    const Terrain& terrain = map.terrains[id];
    for (std::size_t what = 0; what < blocking_.size(); ++what)
      blocking_[what] |= TerrainSet{terrain.blocks >> what & 1U} << id;
    if (terrain.blocks == 0 && terrain.cost == Fixed::whole(1)) plain_ |= TerrainSet{1} << id;
  }
  for (const TerrainId terrain : cells_) ++counts_[index(terrain)];
  refresh(whole());
}

Mover Board::mover(TerrainSet crosses, Fixed radius, std::int32_t facing) const {
  // A hex's slanted sides are rounded. That must neither keep a body as wide as a cell off its centre, nor
  // let a point into a wall.
  const std::int64_t rounding = is_hex() ? 2 : 0;
  const std::int64_t kept =
      std::min(radius.wide(), cell_size.wide() * limits::max_radius_in_cells) - rounding;
  return {blocking(Blocks::move) & ~crosses, crosses, on_cells() ? 1 : std::max(kept, 1 + rounding), facing};
}

Fixed Board::least_cost(const Mover& mover) const {
  if (!has_costs_) return Fixed::whole(1);
  Fixed least = Fixed::whole(limits::max_terrain_cost);
  for (std::size_t id = 0; id < counts_.size(); ++id) {
    const auto terrain = static_cast<TerrainId>(id);
    if (counts_[id] > 0 && !has_terrain(mover.walls, terrain)) least = std::min(least, cost(terrain, mover));
  }
  return least;
}

void Board::set(MapCell cell, TerrainId terrain) {
  --counts_[index(std::exchange(cells_[index_of(cell)], terrain))];
  ++counts_[index(terrain)];
}

void Board::refresh(CellBox changed) {
  has_costs_ = false;
  for (std::size_t id = 0; id < counts_.size(); ++id)
    has_costs_ = has_costs_ || (counts_[id] > 0 && map_->terrains[id].cost != Fixed::whole(1));

  // Two sweeps carry each distance across the box, from the cells around it, which have not changed.
  const CellBox box = changed.grown(most_openness, *this);
  box.for_each([&](MapCell cell) { openness_[index_of(cell)] = is_among(cell, plain_) ? most_openness : 0; });
  for (const std::int32_t way : {1, -1}) {
    box.for_each([&](MapCell forward) {
      const auto [column, row] = way > 0 ? forward
                                         : MapCell{box.low.column + box.high.column - forward.column,
                                                   box.low.row + box.high.row - forward.row};
      std::uint8_t& open = openness_[index_of({column, row})];
      if (open == 0) return;
      const std::int32_t before =
          std::min({openness({column - way, row}), openness({column - 1, row - way}),
                    openness({column, row - way}), openness({column + 1, row - way})});
      open = static_cast<std::uint8_t>(std::min<std::int32_t>(open, before + 1));
    });
  }
}

}  // namespace phalanx::sim
