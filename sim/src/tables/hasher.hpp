#pragma once

#include <cstdint>
#include <vector>

#include "phalanx/sim/state.hpp"

namespace phalanx::sim {

/// Gives `hash(state)` of one state, tick after tick, and reads only the columns that have changed.
class Hasher {
 public:
  std::uint64_t hash(const State& state, const Executor& executor);

 private:
  struct StaleColumn {
    std::span<const Cell> cells;
    std::size_t word = 0;
    bool is_even = false;
  };

  void note_stale(const Table& table, std::size_t column, std::size_t word);

  /// For each table its rows, and then its columns' hashes.
  std::vector<std::uint64_t> words_;
  /// By table: the edition that its words were made from.
  std::vector<std::uint64_t> editions_;
  std::vector<StaleColumn> stale_;
  /// The words of columns that hold the same as one in `stale_`, with the word of that.
  std::vector<std::pair<std::size_t, std::size_t>> twins_;
};

}  // namespace phalanx::sim
