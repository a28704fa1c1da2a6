#pragma once

#include <array>
#include <optional>
#include <span>

#include "map/board.hpp"

// Steps from a cell to its neighbours.

namespace phalanx::sim {

/// East, west, south, north, and then the diagonals. On hexes a diagonal goes half a cell across.
using Direction = std::uint8_t;
inline constexpr std::array<MapCell, 8> direction_offsets{
    {{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {-1, 1}, {1, -1}, {-1, -1}}};

constexpr Direction direction_of(MapCell offset) {
  constexpr std::array<Direction, 9> by_offset{7, 3, 6, 1, 0, 0, 5, 2, 4};
  return by_offset[static_cast<std::size_t>(3 * offset.row + offset.column) + 4];
}

constexpr bool is_diagonal(Direction direction) { return direction >= 4; }

/// The directions that a grid has, with those ahead of a team before their mirror images.
std::span<const Direction> directions_on(const Grid& grid, std::int32_t facing);

constexpr MapCell neighbour(const Grid& grid, MapCell cell, Direction direction) {
  const auto [across, down] = direction_offsets[direction];
  if (grid.is_hex() && down != 0)
    return {cell.column + (cell.row & 1) - (across < 0 ? 1 : 0), cell.row + down};
  return {cell.column + across, cell.row + down};
}

/// Whether the terrain lets a unit take one step. A diagonal between squares needs both its sides.
bool can_step(const Board& board, const Mover& mover, MapCell from, Direction direction);

/// The directions that lead nearer to a cell on an empty map, the straightest first.
class StepsToward {
 public:
  StepsToward(const Board& board, std::int32_t facing, MapCell from, MapCell to);

  [[nodiscard]] std::span<const Direction> all() const { return {directions_.data(), count_}; }

 private:
  std::array<Direction, 8> directions_{};
  std::size_t count_ = 0;
};

/// Where a unit steps that goes straight for a cell, if the terrain lets it get any nearer.
std::optional<MapCell> next_cell(const Board& board, const Mover& mover, MapCell from, MapCell to);

}  // namespace phalanx::sim
