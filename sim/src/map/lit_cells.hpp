#pragma once

#include <array>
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

    friend constexpr auto operator<=>(Word, Word) = default;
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
  /// So many rows are summed side by side, which makes vector code.
  static constexpr std::size_t band_rows = 8;
  using Counts = std::array<std::int32_t, band_rows>;

  /// Some neighbouring rows. Its lists are empty until a field first reaches it.
  struct Band {
    /// By column: in how many more fields its cells lie than those of the column before.
    std::vector<Counts> steps;
    /// By word: the sum of the steps before it.
    std::vector<Counts> carried;
    /// The columns that may have changed lie from the first up to the last.
    std::int32_t first = std::numeric_limits<std::int32_t>::max();
    std::int32_t last = -1;
  };

  void settle_word(std::size_t band, std::size_t word);

  std::vector<Band> bands_;
  std::vector<std::uint32_t> bits_;
  std::size_t words_a_row_ = 0;
  std::vector<Word> changed_;
};

}  // namespace phalanx::sim
