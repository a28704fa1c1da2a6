#include "map/lit_cells.hpp"

#include <algorithm>
#include <utility>

namespace phalanx::sim {

void LitCells::reset(const Grid& grid) {
  words_a_row_ = (static_cast<std::size_t>(grid.width) + 31) / 32;
  bands_.assign((static_cast<std::size_t>(grid.height) + band_rows - 1) / band_rows, {});
  bits_.assign(words_a_row_ * bands_.size() * band_rows, 0);
}

void LitCells::add(std::span<const CellRun> field, std::int32_t times) {
  for (auto run = field.begin(); run != field.end();) {
    const std::size_t position = static_cast<std::size_t>(run->row) / band_rows;
    Band& band = bands_[position];
    if (band.steps.empty()) {
      band.steps.resize(words_a_row_ * 32 + 1);
      band.carried.resize(words_a_row_ + 1);
    }
    std::int32_t first = band.first;
    std::int32_t last = band.last;
    for (; run != field.end() && static_cast<std::size_t>(run->row) / band_rows == position; ++run) {
      const std::size_t row = static_cast<std::size_t>(run->row) % band_rows;
      band.steps[static_cast<std::size_t>(run->first)][row] += times;
      band.steps[static_cast<std::size_t>(run->last) + 1][row] -= times;
      first = std::min<std::int32_t>(first, run->first);
      last = std::max<std::int32_t>(last, run->last);
    }
    band.first = first;
    band.last = last;
  }
}

void LitCells::settle_word(std::size_t band, std::size_t word) {
  Counts counts = bands_[band].carried[word];
  std::array<std::uint32_t, band_rows> lit{};
  for (const Counts& steps : std::span(bands_[band].steps).subspan(word * 32, 32)) {
    // Unrolled, this loop would not be made into vector code.
#ifdef __GNUC__
#pragma GCC unroll 1
#endif
    for (std::size_t row = 0; row < band_rows; ++row) {
      counts[row] += steps[row];
      // No count is below 0, so the sign of its negative says whether it is above.
      lit[row] = lit[row] >> 1U | (static_cast<std::uint32_t>(-counts[row]) & 1U << 31U);
    }
  }
  bands_[band].carried[word + 1] = counts;
  for (std::size_t row = band * band_rows; const std::uint32_t bits : lit) {
    if (std::exchange(bits_[row * words_a_row_ + word], bits) != bits)
      changed_.push_back({static_cast<std::int32_t>(row), static_cast<std::int32_t>(word)});
    ++row;
  }
}

std::span<const LitCells::Word> LitCells::settle() {
  changed_.clear();
  for (std::size_t band = 0; band < bands_.size(); ++band) {
    const std::int32_t first = std::exchange(bands_[band].first, std::numeric_limits<std::int32_t>::max());
    const std::int32_t last = std::exchange(bands_[band].last, -1);
    for (std::int32_t word = first / 32; word * 32 <= last; ++word)
      settle_word(band, static_cast<std::size_t>(word));
  }
  std::ranges::sort(changed_);
  return changed_;
}

}  // namespace phalanx::sim
