#pragma once

#include <optional>
#include <span>
#include <vector>

#include "map/board.hpp"

namespace phalanx::sim {

/// The cells within some rows and columns of an eye, as bits that go row by row. Each row ends in a bit that
/// is no cell, so that no run of set bits goes on into the next. Its cells are offsets from the eye's, so one
/// window serves all square cells, or all hexes of even or of odd rows.
class SightWindow {
 public:
  using Bits = std::vector<std::uint64_t>;

  /// One word of what an obstacle hides. The lines to `grazed` only touch one of its corners.
  struct Shadow {
    std::size_t word = 0;
    std::uint64_t hidden = 0;
    std::uint64_t grazed = 0;
  };

  /// `eye_row` is 0 or 1.
  SightWindow(const Grid& grid, std::int32_t eye_row, std::int32_t reach);

  [[nodiscard]] std::int32_t reach() const { return reach_; }
  [[nodiscard]] std::size_t words() const { return (shadows_.size() + 63) / 64; }
  /// About how much memory it holds.
  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  [[nodiscard]] MapCell offset_of(std::size_t bit) const {
    const auto place = static_cast<std::int32_t>(bit);
    return {place % bits_a_row() - reach_, place / bits_a_row() - reach_};
  }

  /// The cells whose centres are no further from the eye's than the root of this.
  [[nodiscard]] Bits disc(std::int64_t radius_squared) const;
  std::span<const Shadow> shadow_of(MapCell obstacle) {
    std::optional<std::vector<Shadow>>& shadow = shadows_[bit_of(obstacle)];
    if (!shadow) shadow = cast(obstacle);
    return *shadow;
  }

 private:
  [[nodiscard]] std::int32_t bits_a_row() const { return 2 * reach_ + 2; }
  [[nodiscard]] std::size_t bit_of(MapCell offset) const {
    return static_cast<std::size_t>(std::int64_t{offset.row + reach_} * bits_a_row() + offset.column +
                                    reach_);
  }
  [[nodiscard]] MapCell cell_of(MapCell offset) const { return {offset.column, eye_row_ + offset.row}; }
  [[nodiscard]] Point centre_of(MapCell offset) const { return grid_.centre(cell_of(offset)); }
  std::vector<Shadow> cast(MapCell obstacle);

  Grid grid_;
  std::int32_t eye_row_;
  std::int32_t reach_;
  /// By the obstacle's bit. Each is worked out when it is first asked for.
  std::vector<std::optional<std::vector<Shadow>>> shadows_;
  std::size_t bytes_;
};

}  // namespace phalanx::sim
