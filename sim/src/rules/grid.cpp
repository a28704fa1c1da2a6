#include "phalanx/sim/grid.hpp"

#include "numbers/geometry.hpp"

namespace phalanx::sim {

MapCell Grid::cell_at(Point point, std::int32_t facing) const {
  const std::int64_t size = cell_size.raw;
  const std::int64_t x = point.x.wide() - origin.x.raw;
  const std::int64_t y = point.y.wide() - origin.y.raw;
  const std::int64_t half = size / 2 - (facing < 0 ? 1 : 0);
  const auto cell_in = [&](std::int64_t row, std::int64_t shift) {
    return MapCell{static_cast<std::int32_t>(divide_floor(x - shift + half, size)),
                   static_cast<std::int32_t>(row)};
  };
  if (!is_hex()) return cell_in(divide_floor(y + size / 2, size), 0);
  const std::int64_t row = divide_floor(y, row_height().raw);
  const MapCell earlier = cell_in(row, (row & 1) * size / 2);
  const MapCell later = cell_in(row + 1, (~row & 1) * size / 2);
  return distance_squared(point, centre(earlier)) < distance_squared(point, centre(later)) ? earlier : later;
}

Metric Grid::metric() const {
  if (movement == Movement::free) return {};
  const Metric::Kind on_squares = steps == 4 ? Metric::Kind::four_steps : Metric::Kind::eight_steps;
  return {is_hex() ? Metric::Kind::hex_steps : on_squares, cell_size, row_height()};
}

}  // namespace phalanx::sim
