#include "map/lit_cells.hpp"

#include <algorithm>
#include <utility>

namespace phalanx::sim {

void LitCells::reset(const Grid& grid) {
  words_a_row_ = (static_cast<std::size_t>(grid.width) + 31) / 32;
  lines_.assign(static_cast<std::size_t>(grid.height), {});
  bits_.assign(words_a_row_ * lines_.size(), 0);
}

void LitCells::add(std::span<const CellRun> field, std::int32_t times) {
  for (const CellRun& run : field) {
    Line& line = lines_[static_cast<std::size_t>(run.row)];
    if (line.steps.empty()) {
      line.counts.resize(words_a_row_ * 32);
      line.steps.resize(line.counts.size() + 1);
    }
    line.steps[static_cast<std::size_t>(run.first)] += times;
    line.steps[static_cast<std::size_t>(run.last) + 1] -= times;
    line.first = std::min<std::int32_t>(line.first, run.first);
    line.last = std::max<std::int32_t>(line.last, run.last);
  }
}

void LitCells::settle_line(std::int32_t row) {
  Line& line = lines_[static_cast<std::size_t>(row)];
  std::int32_t change = 0;
  for (std::int32_t word = line.first / 32; word <= line.last / 32; ++word) {
    std::uint32_t& bits =
        bits_[static_cast<std::size_t>(row) * words_a_row_ + static_cast<std::size_t>(word)];
    std::uint32_t lit = bits;
    const auto end = static_cast<std::size_t>(std::min(line.last, word * 32 + 31));
    for (auto column = static_cast<std::size_t>(std::max(line.first, word * 32)); column <= end; ++column) {
      change += std::exchange(line.steps[column], 0);
      line.counts[column] += change;
      lit = (lit & ~(1U << column % 32)) | (line.counts[column] > 0 ? 1U : 0U) << column % 32;
    }
    if (std::exchange(bits, lit) != lit) changed_.push_back({row, word});
  }
  line.steps[static_cast<std::size_t>(line.last) + 1] = 0;
  line.first = std::numeric_limits<std::int32_t>::max();
  line.last = -1;
}

std::span<const LitCells::Word> LitCells::settle() {
  changed_.clear();
  for (std::int32_t row = 0; std::cmp_less(row, lines_.size()); ++row) {
    if (lines_[static_cast<std::size_t>(row)].last >= 0) settle_line(row);
  }
  return changed_;
}

}  // namespace phalanx::sim
