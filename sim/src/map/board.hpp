#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "numbers/geometry.hpp"
#include "phalanx/sim/map.hpp"

namespace phalanx::sim {

/// All that the map needs to know of a unit.
struct Mover {
  /// The terrains that stop it, and those that it takes for floor.
  TerrainSet walls = 0;
  TerrainSet crosses = 0;
  /// How far its centre keeps from walls, in thousandths.
  std::int64_t radius = 1;
  /// Ties between east and west go by this.
  std::int32_t facing = 1;
};

/// The cells from `low` to `high`, both included.
struct CellBox {
  MapCell low;
  MapCell high;

  [[nodiscard]] CellBox grown(std::int32_t by, const Grid& within) const {
    return {{std::max(low.column - by, 0), std::max(low.row - by, 0)},
            {std::min(high.column + by, within.width - 1), std::min(high.row + by, within.height - 1)}};
  }
  void cover(MapCell cell) {
    low = {std::min(low.column, cell.column), std::min(low.row, cell.row)};
    high = {std::max(high.column, cell.column), std::max(high.row, cell.row)};
  }
  template <class Visit>
  void for_each(Visit visit) const {
    for (std::int32_t row = low.row; row <= high.row; ++row) {
      for (std::int32_t column = low.column; column <= high.column; ++column) visit(MapCell{column, row});
    }
  }
};

/// A battle's map as it is now. It also knows how far each cell is from anything but plain floor, so that
/// open ground costs one look.
class Board : public Grid {
 public:
  /// The map must outlive it.
  explicit Board(const TerrainMap& map);

  [[nodiscard]] const TerrainMap& map() const { return *map_; }
  [[nodiscard]] bool on_cells() const { return movement == Movement::cells; }
  [[nodiscard]] CellBox whole() const { return {{}, {width - 1, height - 1}}; }
  [[nodiscard]] TerrainId at(MapCell cell) const {
    return contains(cell) ? cells_[index_of(cell)] : TerrainId::wall;
  }
  /// Whatever lies outside the map blocks everything.
  [[nodiscard]] bool is_among(MapCell cell, TerrainSet terrains) const {
    return !contains(cell) || has_terrain(terrains, cells_[index_of(cell)]);
  }
  [[nodiscard]] TerrainSet blocking(Blocks what) const { return blocking_[index(what)]; }

  [[nodiscard]] Mover mover(TerrainSet crosses, Fixed radius, std::int32_t facing) const;
  [[nodiscard]] Fixed cost(TerrainId terrain, const Mover& mover) const {
    return has_terrain(mover.crosses, terrain) ? Fixed::whole(1) : (*map_)[terrain].cost;
  }
  [[nodiscard]] Fixed cost_at(Point point, const Mover& mover) const {
    if (!has_costs_ || openness_at(point) > 1) return Fixed::whole(1);
    return cost(at(cell_at(point, mover.facing)), mover);
  }
  /// Whether any terrain costs other than 1.
  [[nodiscard]] bool has_costs() const { return has_costs_; }
  /// No step of this mover costs less.
  [[nodiscard]] Fixed least_cost(const Mover& mover) const;

  /// Call `refresh` with a box around all the changes before anything else reads the board.
  void set(MapCell cell, TerrainId terrain);
  void refresh(CellBox changed);

  /// False only for a point well outside the map, which is too far to do sums with.
  [[nodiscard]] bool is_near(Point point) const {
    return point.x >= low_.x && point.x <= high_.x && point.y >= low_.y && point.y <= high_.y;
  }
  /// How many rows or columns away the nearest cell is that is not plain floor, up to a limit.
  [[nodiscard]] std::int32_t openness(MapCell cell) const {
    return contains(cell) ? openness_[index_of(cell)] : 0;
  }
  /// There is only plain floor within this many thousandths of a point. It may say less than it could, and
  /// is not symmetric, so it may only save work and never decide anything.
  [[nodiscard]] std::int64_t open_radius(Point point) const { return (openness_at(point) - margin_) * rise_; }

  /// Whether that radius plainly takes in another point, and a margin around it.
  [[nodiscard]] bool is_open_between(Point from, Point to, std::int64_t margin) const {
    const std::int64_t room = open_radius(from) - margin;
    return room > 0 && distance_squared(from, to) < room * room;
  }

  /// Whether `test` holds for any cell, other than plain floor, that comes within `margin` of a line. It may
  /// be asked about other cells too, and about one cell twice. It gives up once the line has left the map.
  template <class Test>
  bool any_along(Point from, Point to, std::int64_t margin, Test test) const;

 private:
  /// Finds which column or row a coordinate lies in, with no division.
  class Axis {
   public:
    Axis(Fixed first_centre, Fixed size, std::int32_t cells)
        : start_(first_centre.raw - size.raw / 2 - outside * size.wide()),
          length_((cells + 2 * outside) * size.wide()),
          reciprocal_((std::int64_t{1} << 48) / size.raw + 1) {}

    [[nodiscard]] std::int32_t operator()(std::int64_t coordinate) const {
      const std::int64_t along = std::clamp<std::int64_t>(coordinate - start_, 0, length_);
      return static_cast<std::int32_t>(along * reciprocal_ >> 48) - outside;
    }

   private:
    /// How many cells past the map it tells apart.
    static constexpr std::int32_t outside = 2 * limits::max_radius_in_cells;

    std::int64_t start_;
    std::int64_t length_;
    std::int64_t reciprocal_;
  };

  [[nodiscard]] MapCell rough_cell(std::int64_t x, std::int64_t y) const { return {columns_(x), rows_(y)}; }
  [[nodiscard]] std::int32_t openness_at(Point point) const {
    return openness(rough_cell(point.x.raw, point.y.raw));
  }
  template <class Test>
  bool any_in_box(Point a, Point b, std::int64_t margin, Test& test) const;

  const TerrainMap* map_;
  std::vector<TerrainId> cells_;
  std::vector<std::uint8_t> openness_;
  /// By terrain: how many cells have it.
  std::vector<std::int32_t> counts_;
  std::array<TerrainSet, blocks_names.size()> blocking_{};
  TerrainSet plain_ = 0;
  bool has_costs_ = false;
  std::int64_t rise_;
  std::int32_t margin_;
  Point low_;
  Point high_;
  Axis columns_;
  Axis rows_;
};

template <class Test>
bool Board::any_in_box(Point a, Point b, std::int64_t margin, Test& test) const {
  // Odd rows of hexes lie further right, and all of them reach into the next row.
  const std::int64_t left = is_hex() ? cell_size.raw / 2 : 0;
  const std::int64_t over = margin + (is_hex() ? rise_ / 6 + 1 : 0);
  const MapCell low = rough_cell(std::min(a.x, b.x).raw - margin - left, std::min(a.y, b.y).raw - over);
  const MapCell high = rough_cell(std::max(a.x, b.x).raw + margin, std::max(a.y, b.y).raw + over);
  for (MapCell cell = low; cell.row <= high.row; ++cell.row) {
    for (cell.column = low.column; cell.column <= high.column;) {
      const std::int32_t open = openness(cell);
      if (open == 0 && test(cell)) return true;
      cell.column += std::max(open, 1);
    }
  }
  return false;
}

template <class Test>
bool Board::any_along(Point from, Point to, std::int64_t margin, Test test) const {
  // This covers the rounding of the points on the way.
  margin += 2;
  const std::int64_t dx = to.x.wide() - from.x.raw;
  const std::int64_t dy = to.y.wide() - from.y.raw;
  if (is_open_between(from, to, margin)) return false;
  const std::int64_t piece = std::max(3 * cell_size.wide(), margin);
  if (distance_squared(from, to) <= piece * piece) return any_in_box(from, to, margin, test);

  constexpr std::int64_t one = std::int64_t{1} << 30;
  const std::int64_t length = distance_rounded_up(from, to);
  const auto point_at = [from, x = dx * one / length, y = dy * one / length](std::int64_t along) {
    return within_field(from.x.raw + along * x / one, from.y.raw + along * y / one);
  };
  for (std::int64_t along = 0; along < length;) {
    const Point here = point_at(along);
    if (!is_near(here)) return false;
    if (const std::int64_t room = open_radius(here) - margin; room >= cell_size.raw) {
      along += room;
      continue;
    }
    along = std::min(along + piece, length);
    if (any_in_box(here, point_at(along), margin, test)) return true;
  }
  return false;
}

}  // namespace phalanx::sim
