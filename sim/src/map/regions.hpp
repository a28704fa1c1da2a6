#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "phalanx/sim/grid.hpp"

namespace phalanx::sim {

class NavGrid;

/// Which nodes of a graph can be reached from which, so that no search ever looks for a way that is not
/// there.
class Regions {
 public:
  /// Only whether two are equal means anything.
  using Id = std::uint32_t;

  /// Neighbouring nodes of a row, by their columns, each joined to the next.
  struct Run {
    std::int32_t first = 0;
    std::int32_t last = 0;
    Id region = 0;
  };

  void label(const NavGrid& grid);

  /// The node must be open.
  [[nodiscard]] Id of(MapCell node) const;
  [[nodiscard]] std::span<const Run> runs_in(std::int32_t row) const {
    const auto at = static_cast<std::size_t>(row);
    return std::span(runs_).subspan(first_runs_[at], first_runs_[at + 1] - first_runs_[at]);
  }

 private:
  Id root_of(Id run);

  std::vector<Run> runs_;
  /// By row, and one more: where its runs begin.
  std::vector<Id> first_runs_;
};

}  // namespace phalanx::sim
