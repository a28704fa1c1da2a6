#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "phalanx/sim/fixed.hpp"

namespace phalanx::sim {

/// Hexes have their points up, and odd rows lie half a cell to the right.
enum class GridShape : std::uint8_t { square, hex };
inline constexpr std::array<std::string_view, 2> grid_shape_names{"square", "hex"};

enum class Movement : std::uint8_t { free, cells };
inline constexpr std::array<std::string_view, 2> movement_names{"free", "cells"};

struct MapCell {
  std::int32_t column = 0;
  std::int32_t row = 0;

  friend constexpr bool operator==(MapCell, MapCell) = default;
};

/// How a battle measures distance: in a straight line, or in steps from cell to cell.
struct Metric {
  enum class Kind : std::uint8_t { straight, four_steps, eight_steps, hex_steps };

  Kind kind = Kind::straight;
  Fixed cell_size;
  Fixed row_height;

  [[nodiscard]] constexpr bool counts_steps() const { return kind != Kind::straight; }

  /// The steps between two centres, times the cell's size. It never falls as either offset grows.
  [[nodiscard]] constexpr std::int64_t steps_length(Point a, Point b) const {
    // The square of this still fits.
    constexpr std::int64_t furthest = 3'000'000'000;
    const std::int64_t dx = std::max(a.x.wide() - b.x.raw, b.x.wide() - a.x.raw);
    const std::int64_t dy = std::max(a.y.wide() - b.y.raw, b.y.wide() - a.y.raw);
    if (kind == Kind::eight_steps) return std::max(dx, dy);
    if (kind == Kind::four_steps) return std::min(dx + dy, furthest);
    const std::int64_t rows = (dy + row_height.raw / 2) / row_height.raw * cell_size.raw;
    return std::min(std::max(rows, rows / 2 + dx), furthest);
  }
};

/// Where a map's cells lie. x grows with the column, and y with the row.
struct Grid {
  GridShape shape = GridShape::square;
  Movement movement = Movement::free;
  /// How many neighbours a unit can step to on square cells: 4 or 8.
  std::int32_t steps = 4;
  std::int32_t width = 0;
  std::int32_t height = 0;
  /// From a cell's centre to its neighbour's. It is an even number of thousandths.
  Fixed cell_size = Fixed::whole(1);
  /// The centre of cell [0, 0].
  Point origin;

  [[nodiscard]] constexpr bool is_hex() const { return shape == GridShape::hex; }
  /// From one row's centres to the next row's.
  [[nodiscard]] constexpr Fixed row_height() const {
    return is_hex() ? Fixed::thousandths((cell_size.wide() * 866'025 + 500'000) / 1'000'000) : cell_size;
  }
  [[nodiscard]] constexpr bool contains(MapCell cell) const {
    return cell.column >= 0 && cell.column < width && cell.row >= 0 && cell.row < height;
  }
  /// A cell's position in a list that goes row by row.
  [[nodiscard]] constexpr std::size_t index_of(MapCell cell) const {
    return static_cast<std::size_t>(cell.row) * static_cast<std::size_t>(width) +
           static_cast<std::size_t>(cell.column);
  }
  [[nodiscard]] constexpr Point centre(MapCell cell) const {
    const std::int64_t shift = is_hex() && (cell.row & 1) != 0 ? cell_size.raw / 2 : 0;
    return {Fixed::thousandths(origin.x.raw + cell_size.wide() * cell.column + shift),
            Fixed::thousandths(origin.y.raw + row_height().wide() * cell.row)};
  }
  /// The cell that a point lies in, which may be outside the map. A point on a border belongs to the cell
  /// that lies ahead for a team with this facing, and then to the later row.
  [[nodiscard]] MapCell cell_at(Point point, std::int32_t facing = 1) const;
  [[nodiscard]] Metric metric() const;

  friend constexpr bool operator==(const Grid&, const Grid&) = default;
};

}  // namespace phalanx::sim
