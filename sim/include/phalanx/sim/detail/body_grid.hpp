#pragma once

#include <array>
#include <cstdint>

#include "phalanx/sim/ids.hpp"
#include "phalanx/sim/table.hpp"

namespace phalanx::sim {

/// A unit in a grid of square cells. The key counts cells line by line.
struct Body {
  std::uint64_t key = 0;
  Row row = 0;
  UnitId unit = UnitId::none;
};

/// Bodies in the order of their keys, none of them in a line's first or last cell.
struct BodyGrid {
  /// Each list has this many more entries, with the highest key, so that a vector may be read anywhere.
  static constexpr Row padding = 16;

  /// Up to this reach, bodies in neighbouring cells are near enough to measure in 32 bits.
  static constexpr std::int64_t short_reach = 16'000;

  Row count = 0;
  const Body* bodies = nullptr;
  const Cell* x = nullptr;
  const Cell* y = nullptr;
  /// Null if each radius is half of `reach`.
  const Cell* radii = nullptr;
  /// The bodies' keys again, or null if the grid is too large for them and their neighbours' to fit.
  const Cell* keys = nullptr;
  std::uint64_t cells_a_line = 0;
  /// No cell is narrower.
  std::int64_t reach = 0;

  [[nodiscard]] Row first_from(std::uint64_t key) const;
};

/// Positions in a grid, from `first` up to `last`.
struct BodyRun {
  Row first = 0;
  Row last = 0;
};
/// The bodies in the nine cells around one, line by line.
using Neighbours = std::array<BodyRun, 3>;

/// Each of two units gives way by this part of their overlap in a tick.
inline constexpr Cell push_divisor = 4;

/// How far a body's neighbours push it. Those on its very spot, as it may be itself, are only counted.
struct PushSum {
  Cell x = 0;
  Cell y = 0;
  Cell on_the_spot = 0;
};

}  // namespace phalanx::sim
