#pragma once

#include <vector>

#include "phalanx/sim/table.hpp"

namespace phalanx::proto {

/// The rows whose keys only one of two tables has.
struct RowAlignment {
  /// Rows of the earlier table.
  std::vector<sim::Row> removed;
  /// Rows of the later one.
  std::vector<sim::Row> inserted;

  void clear();
  void find(const sim::Table& before, const sim::Table& after);
};

}  // namespace phalanx::proto
