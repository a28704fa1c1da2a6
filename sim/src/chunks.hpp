#pragma once

#include <algorithm>
#include <cstddef>

#include "phalanx/sim/executor.hpp"
#include "phalanx/sim/table.hpp"

namespace phalanx::sim {

/// Fixed, so that the thread count never changes how work is cut up.
inline constexpr std::size_t chunk_rows = 2048;

constexpr std::size_t chunks_in(std::size_t rows) { return (rows + chunk_rows - 1) / chunk_rows; }

/// Calls `work(chunk, first, last)` for each run of rows. A single run never leaves this thread.
template <class Work>
void for_each_chunk(const Executor& executor, std::size_t rows, Work work) {
  const auto job = [&](std::size_t chunk) {
    work(chunk, static_cast<Row>(chunk * chunk_rows),
         static_cast<Row>(std::min(rows, (chunk + 1) * chunk_rows)));
  };
  if (chunks_in(rows) > 1) {
    executor.run(chunks_in(rows), job);
  } else if (rows > 0) {
    job(0);
  }
}

}  // namespace phalanx::sim
