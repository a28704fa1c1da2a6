#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include "phalanx/sim/executor.hpp"
#include "phalanx/sim/table.hpp"

namespace phalanx::sim {

/// Fixed, so that the thread count never changes how work is cut up.
inline constexpr std::size_t chunk_rows = 2048;
/// What work on a unit is taken to cost, against work on one cell.
inline constexpr std::size_t cells_a_unit = 8;

constexpr std::size_t chunks_in(std::size_t rows) { return (rows + chunk_rows - 1) / chunk_rows; }

/// Calls `work(chunk, first, last)` for each run of rows, on any threads.
template <class Work>
void for_each_chunk(const Executor& executor, std::size_t rows, Work work) {
  executor.share(rows * cells_a_unit, chunks_in(rows), [&](std::size_t chunk) {
    work(chunk, static_cast<Row>(chunk * chunk_rows),
         static_cast<Row>(std::min(rows, (chunk + 1) * chunk_rows)));
  });
}

/// Does two pieces of work on a battle of so many units, perhaps at once.
template <class First, class Second>
void side_by_side(const Executor& executor, std::size_t units, First first, Second second) {
  executor.share(units * cells_a_unit, 2, [&](std::size_t job) { job == 0 ? first() : second(); });
}

/// Visits, ascending, the rows whose cells are at most `limit`. A visit may change its own row.
template <class Visit>
void for_each_at_most(const Executor& executor, std::span<const Cell> cells, Cell limit, Visit visit) {
  std::array<Row, chunk_rows> found;
  for (std::size_t first = 0; first < cells.size(); first += chunk_rows) {
    const std::size_t count = executor.kernels().find_at_most(
        cells.subspan(first, std::min(chunk_rows, cells.size() - first)), limit, found.data());
    for (std::size_t i = 0; i < count; ++i) visit(static_cast<Row>(first + found[i]));
  }
}

}  // namespace phalanx::sim
