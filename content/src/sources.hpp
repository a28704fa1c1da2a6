#pragma once

#include <bitset>
#include <filesystem>
#include <span>
#include <vector>

#include "folder.hpp"
#include "phalanx/content/limits.hpp"
#include "phalanx/sim/diagnostics.hpp"
#include "phalanx/sim/document.hpp"

namespace phalanx::content {

/// Positions in a list of sources.
using SourceSet = std::bitset<limits::max_files>;

/// One file that was read.
struct Source {
  /// Canonical.
  std::filesystem::path path;
  sim::Node document;
  /// All that it includes, however indirectly.
  SourceSet includes;
  bool is_table = false;
};

/// Reads the files and all that they include, each once and after those that it includes. A file that
/// cannot be read is reported and left out, as is one outside `root`, unless that is empty.
std::vector<Source> read_sources(std::span<const std::filesystem::path> files, sim::Diagnostics& diagnostics,
                                 const std::filesystem::path& root);

/// Whether a file's document sets a battle up, and does not only define rules.
bool describes_battle(const sim::Node& document);

}  // namespace phalanx::content
