#pragma once

#include <optional>

#include "disk/file_system.hpp"
#include "phalanx/server/result.hpp"

namespace phalanx::server {

/// The results of finished matches, on disk and not in memory. Any thread may call it, and two processes
/// may share the folder.
class Results {
 public:
  struct Page {
    /// The results come in the order in which they were stored, without their units.
    std::vector<MatchResult> results;
    /// Where the next page begins, also if that is still empty.
    std::string cursor;
    /// A page may be short, or empty, and still not be the last.
    bool has_more = false;
  };

  Results(FileSystem& files, std::filesystem::path folder) : files_(&files), folder_(std::move(folder)) {}

  /// After a crash it may be called again with the same result, which is then listed once. Another
  /// result with the same id replaces the first.
  [[nodiscard]] DiskResult<> put(const MatchResult& result) const;
  /// Empty if there is none, or if the id is not a valid one.
  [[nodiscard]] DiskResult<std::optional<MatchResult>> get(std::string_view id) const;
  /// An empty cursor is the beginning. Empty if the cursor is not one of this folder's.
  [[nodiscard]] DiskResult<std::optional<Page>> page(std::string_view cursor, std::size_t most) const;

 private:
  [[nodiscard]] DiskError ask_for_repair(std::string_view id) const;

  FileSystem* files_;
  std::filesystem::path folder_;
};

}  // namespace phalanx::server
