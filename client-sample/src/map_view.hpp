#pragma once

#include <utility>
#include <vector>

#include "canvas.hpp"
#include "phalanx/client/notice.hpp"
#include "phalanx/client/sight.hpp"
#include "phalanx/sim/catalog.hpp"
#include "phalanx/sim/state.hpp"
#include "scene.hpp"

namespace phalanx::sample {

/// A catalog's map in a box, with row 0 at the top. Where there is room, a cell takes several characters and
/// the edges are numbered. Otherwise a character stands for several cells.
class MapView {
 public:
  MapView(const sim::Catalog& catalog, const sim::State& state, Box room);

  /// The characters that the cells cover.
  [[nodiscard]] Box box() const { return box_; }
  /// How many characters a cell is wide, if each cell has its own and units stand on cells. Otherwise 0.
  [[nodiscard]] int label_columns() const;
  /// The row and the column at which a unit's label begins.
  [[nodiscard]] std::pair<int, int> place(const UnitView& figure) const;

  /// It leaves alone what is drawn already, tints the cells in the zone of a deployment, and shades those in
  /// the fog.
  void draw(Canvas& canvas, const client::Deploying* deploying) const;
  /// Names the terrains that are to be seen, and gives the map's size, on one row.
  void draw_legend(Canvas& canvas, Box line) const;

 private:
  [[nodiscard]] std::pair<int, int> corner_of(sim::MapCell cell) const;
  [[nodiscard]] sim::TerrainId most_telling(int row, int column) const;
  void draw_rulers(Canvas& canvas) const;

  const sim::Catalog* catalog_;
  const sim::TerrainMap* map_;
  std::vector<sim::TerrainId> cells_;
  std::vector<client::CellSight> sight_;
  Box room_;
  Box box_;
  /// It is 0 if cells share characters.
  int cell_columns_ = 0;
  int cell_rows_ = 1;
};

}  // namespace phalanx::sample
