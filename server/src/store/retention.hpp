#pragma once

#include <filesystem>

#include "phalanx/server/retention.hpp"
#include "phalanx/sim/result.hpp"

namespace phalanx::server {

struct SweepReport {
  std::size_t recordings = 0;
  std::size_t results = 0;
  /// The size of the recordings and desync reports that are left.
  std::uint64_t bytes_kept = 0;
  /// The last file that would not go.
  sim::Result<> outcome;
};

/// Removes what is past its limits from a replays folder, but nothing of a match that has a marker or whose
/// recording some process holds. It blocks.
SweepReport sweep(const std::filesystem::path& folder, const Retention& retention,
                  std::filesystem::file_time_type now);

}  // namespace phalanx::server
