#pragma once

#include <cstdint>

#include "phalanx/sim/table.hpp"

namespace phalanx::sim {

/// A unit in a grid of square cells. The key counts cells line by line.
struct Body {
  std::uint64_t key = 0;
  Row row = 0;
  Cell radius = 0;
};

/// Bodies in the order of their keys, none of them in a line's first or last cell.
struct BodyGrid {
  /// Each list has this many more entries, with the highest key, so that a vector may be read anywhere.
  static constexpr Row padding = 16;

  Row count = 0;
  const Body* bodies = nullptr;
  const Cell* x = nullptr;
  const Cell* y = nullptr;
  /// The bodies' keys again, or null if the grid is too large for them and their neighbours' to fit.
  const Cell* keys = nullptr;
  std::uint64_t cells_a_line = 0;
  /// No cell is narrower.
  std::int64_t reach = 0;

  [[nodiscard]] Row first_from(std::uint64_t key) const;
};

}  // namespace phalanx::sim
