#include "tables/hasher.hpp"

#include <algorithm>
#include <utility>

namespace phalanx::sim {

void Hasher::note_stale(const Table& table, std::size_t column, std::size_t word) {
  const std::span<const Cell> cells = table.column(column);
  const bool is_even = !cells.empty() && table.is_even(column);
  const auto is_twin = [&](const StaleColumn& other) {
    return other.is_even && other.cells.size() == cells.size() && other.cells[0] == cells[0];
  };
  if (const auto twin = is_even ? std::ranges::find_if(stale_, is_twin) : stale_.end();
      twin != stale_.end()) {
    twins_.emplace_back(word, twin->word);
  } else {
    stale_.push_back({cells, word, is_even});
  }
}

std::uint64_t Hasher::hash(const State& state, const Executor& executor) {
  if (words_.empty()) {
    for (const Table& table : state.tables) words_.resize(words_.size() + 1 + table.columns());
    editions_.resize(state.tables.size());
  }
  stale_.clear();
  twins_.clear();
  std::size_t word = 0;
  for (auto hashed = editions_.begin(); const Table& table : state.tables) {
    if (const std::uint64_t since = std::exchange(*hashed++, table.edition()); since != table.edition()) {
      words_[word] = table.rows();
      for (std::size_t column = 0; column < table.columns(); ++column) {
        if (table.edition(column) > since) note_stale(table, column, word + 1 + column);
      }
    }
    word += 1 + table.columns();
  }

  std::size_t cells = 0;
  for (const StaleColumn& column : stale_) cells += column.cells.size();
  executor.share(cells / 4, stale_.size(),
                 [&](std::size_t i) { words_[stale_[i].word] = executor.kernels().hash(stale_[i].cells); });
  for (const auto& [twin, original] : twins_) words_[twin] = words_[original];
  return hash_bytes({reinterpret_cast<const char*>(words_.data()), words_.size() * sizeof(std::uint64_t)});
}

}  // namespace phalanx::sim
