#pragma once

#include "maps/element.hpp"
#include "maps/tile_layers.hpp"
#include "phalanx/sim/grid.hpp"

namespace phalanx::content::maps {

struct Pixels {
  double x = 0;
  double y = 0;

  friend Pixels operator+(Pixels a, Pixels b) { return {a.x + b.x, a.y + b.y}; }
};

/// Turns the pixels in which Tiled places objects into positions in the battle.
class Projection {
 public:
  /// `box` holds the cells that became those of `grid`.
  Projection(const Element& map, const CellBox& box, const sim::Grid& grid);

  [[nodiscard]] sim::Point position(Pixels at) const;
  /// On an isometric map an object's pixels run along the grid, while pictures, rotations and the offsets of
  /// layers go by the screen. These convert an offset, and on other maps they change nothing.
  [[nodiscard]] Pixels from_screen(Pixels offset) const;
  [[nodiscard]] Pixels to_screen(Pixels offset) const;
  [[nodiscard]] bool is_isometric() const { return is_isometric_; }
  /// A cell's size on the screen.
  [[nodiscard]] Pixels tile() const { return tile_; }

 private:
  sim::Grid grid_;
  bool is_isometric_;
  Pixels tile_;
  /// From one column and one row to the next.
  Pixels step_;
  /// The centre of the battle's cell [0, 0].
  Pixels first_centre_;
};

}  // namespace phalanx::content::maps
