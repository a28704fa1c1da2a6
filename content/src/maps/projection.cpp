#include "maps/projection.hpp"

#include <algorithm>
#include <cmath>

namespace phalanx::content::maps {

Projection::Projection(const Element& map, const CellBox& box, const sim::Grid& grid)
    : grid_(grid),
      is_isometric_(map.text("orientation") == "isometric"),
      tile_{map.number("tilewidth"), map.number("tileheight")},
      step_{is_isometric_ ? tile_.y : tile_.x, tile_.y} {
  Pixels centre{step_.x / 2, step_.y / 2};
  if (grid.is_hex()) {
    // Tiled lays hexes out on whole pixels.
    const double side = map.number("hexsidelength");
    const double tip = std::trunc((tile_.y - side) / 2);
    step_ = {2 * std::trunc(tile_.x / 2), tip + side};
    centre = {step_.x / 2, tip + side / 2};
  }
  if (std::min({tile_.x, tile_.y, step_.x, step_.y}) < 1)
    throw Fault(map.origin, "the map's 'tilewidth' and 'tileheight' must be at least a pixel");
  first_centre_ =
      centre + Pixels{static_cast<double>(box.left) * step_.x, static_cast<double>(box.top) * step_.y};
}

sim::Point Projection::position(Pixels at) const {
  const auto rounded = [](double thousandths) { return std::llround(std::clamp(thousandths, -1e12, 1e12)); };
  // x is rounded about the map's middle, so that objects which mirror each other still do.
  const std::int32_t half_cells = grid_.width - 1;
  const double from_middle = at.x - first_centre_.x - half_cells * step_.x / 2;
  const std::int64_t x =
      grid_.cell_size.wide() / 2 * half_cells + rounded(from_middle * grid_.cell_size.raw / step_.x);
  const std::int64_t y = rounded((at.y - first_centre_.y) * grid_.row_height().raw / step_.y);
  return {sim::Fixed::thousandths(grid_.origin.x.raw + x), sim::Fixed::thousandths(grid_.origin.y.raw + y)};
}

Pixels Projection::from_screen(Pixels offset) const {
  const double across = offset.x * tile_.y / tile_.x;
  return is_isometric_ ? Pixels{offset.y + across, offset.y - across} : offset;
}

Pixels Projection::to_screen(Pixels offset) const {
  return is_isometric_ ? Pixels{(offset.x - offset.y) * tile_.x / tile_.y / 2, (offset.x + offset.y) / 2}
                       : offset;
}

}  // namespace phalanx::content::maps
