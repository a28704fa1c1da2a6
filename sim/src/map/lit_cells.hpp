#pragma once

#include <limits>
#include <span>
#include <vector>

#include "map/field_of_view.hpp"

namespace phalanx::sim {

/// The cells that lie in any of a changing set of fields of view. Its work follows the fields that come and
/// go.
class LitCells {
 public:
  /// A word of 32 cells of one row.
  struct Word {
    std::int32_t row = 0;
    std::int32_t word = 0;
  };

  /// Makes all cells dark.
  void reset(const Grid& grid);
  /// Adds a field with 1, and takes it away with -1. It shows after `settle`.
  void add(std::span<const CellRun> field, std::int32_t times);
  /// Gives the words that have changed, in their order. The list holds until the next call.
  std::span<const Word> settle();

  [[nodiscard]] std::uint32_t bits(Word at) const {
    return bits_[static_cast<std::size_t>(at.row) * words_a_row_ + static_cast<std::size_t>(at.word)];
  }
  [[nodiscard]] bool is_lit(MapCell cell) const {
    return (bits({cell.row, cell.column / 32}) >> static_cast<std::uint32_t>(cell.column) % 32U & 1U) != 0;
  }

 private:
  /// Its lists are empty until a field first reaches it.
  struct Line {
    /// By column: in how many fields the cell lies, and by how much more that is to change than for the cell
    /// before.
    std::vector<std::int32_t> counts;
    std::vector<std::int32_t> steps;
    /// The columns that have steps lie from the first up to the last.
    std::int32_t first = std::numeric_limits<std::int32_t>::max();
    std::int32_t last = -1;
  };

  void settle_line(std::int32_t row);

  std::vector<Line> lines_;
  std::vector<std::uint32_t> bits_;
  std::size_t words_a_row_ = 0;
  std::vector<Word> changed_;
};

}  // namespace phalanx::sim
