#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "phalanx/server/result.hpp"

namespace phalanx::server {

/// The results of finished matches, on disk and not in memory. Any thread may call it, and two processes
/// may share the folder.
class Results {
 public:
  struct Page {
    /// In the order in which they were stored, without their units.
    std::vector<MatchResult> results;
    /// Where the next page begins, also if that is still empty.
    std::string cursor;
    /// A page may be short, or empty, and still not be the last.
    bool has_more = false;
  };

  Results(std::filesystem::path replays, bool fsync) : replays_(std::move(replays)), fsync_(fsync) {}

  /// After a crash it may be called again with the same result, which is then listed once. Another
  /// result with the same id replaces the first.
  sim::Result<> put(const MatchResult& result) const;
  /// Empty if there is none, or if the id is not a valid one.
  [[nodiscard]] sim::Result<std::optional<MatchResult>> get(std::string_view id) const;
  /// An empty cursor is the beginning. Empty if the cursor is not one of this folder's.
  [[nodiscard]] sim::Result<std::optional<Page>> page(std::string_view cursor, std::size_t most) const;

 private:
  std::filesystem::path replays_;
  bool fsync_;
};

}  // namespace phalanx::server
