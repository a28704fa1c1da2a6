#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

#include "phalanx/sim/diagnostics.hpp"
#include "phalanx/sim/grid.hpp"

namespace phalanx::tools {

/// A row of a Moving AI .scen file.
struct PathQuery {
  sim::MapCell from;
  sim::MapCell to;
  /// In cells.
  double published = 0;
  std::int32_t line = 0;
};

/// Reports the first fault, and then gives nothing.
std::optional<std::vector<PathQuery>> read_path_queries(const std::filesystem::path& file,
                                                        const sim::Grid& grid, sim::Diagnostics& diagnostics);

}  // namespace phalanx::tools
