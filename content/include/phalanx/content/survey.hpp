#pragma once

#include <filesystem>
#include <set>
#include <span>
#include <vector>

#include "phalanx/sim/diagnostics.hpp"
#include "phalanx/sim/registry.hpp"

namespace phalanx::content {

/// What some files and folders hold.
struct Survey {
  /// A file too broken to tell counts as one, so that it is never passed over.
  std::vector<std::filesystem::path> scenarios;
  /// Files of rules that none of the scenarios includes, in the groups that load together.
  std::vector<std::vector<std::filesystem::path>> packs;
  /// The canonical path of every file that was named or found.
  std::set<std::filesystem::path> files;
  /// If not empty, the canonical folder that no include may leave.
  std::filesystem::path root;
};

/// Reports only paths that cannot be listed. What is wrong inside the files shows when they are loaded.
Survey survey(std::span<const std::filesystem::path> paths, sim::Diagnostics& diagnostics,
              const std::filesystem::path& root = {});

/// Loads every scenario and pack and reports each fault once. It also warns of commands and expectations
/// that cannot come about, of content that can never act or that reaches the wrong unit by a default, and of
/// definitions in the surveyed files that nothing there uses.
void check(const Survey& survey, const sim::Registry& registry, sim::Diagnostics& diagnostics);

}  // namespace phalanx::content
