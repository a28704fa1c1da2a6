#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "phalanx/sim/map.hpp"

namespace phalanx::sim {

/// Runs the search that units use, outside any battle, for a small body that moves freely.
class PathFinder {
 public:
  explicit PathFinder(const TerrainMap& map);
  PathFinder(PathFinder&& other) noexcept;
  PathFinder& operator=(PathFinder&& other) noexcept;
  ~PathFinder();

  /// The cost of the cheapest way from cell to cell, in millionths of a straight step on floor. A diagonal
  /// step is √2 as far, and cuts no corner. There is nothing if there is no way.
  [[nodiscard]] std::optional<std::int64_t> cost(MapCell from, MapCell to);

 private:
  struct Impl;

  std::unique_ptr<Impl> impl_;
};

}  // namespace phalanx::sim
