#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "timeline_overview.hpp"

namespace phalanx::tools::view {

/// What is known of a recording so far. `Overview` in the page's types.d.ts describes its JSON.
struct Overview {
  /// "reading", "live", "complete", "cut", "excerpt" or "faulty".
  std::string_view status = "reading";
  std::int32_t first = 0;
  /// While it is still being read, this is ahead of the summary.
  std::int32_t last = 0;
  /// Why there is nothing after `last`, unless the recording is complete or merely cut.
  std::optional<proto::Fault> fault;
  /// How the match ended, such as "surrender".
  std::string reason;
  TimelineOverview summary;

  /// Each takes what stopped a playback.
  void stop_at(const proto::Fault& stop);
  void stop_at_end(const proto::Playback& playback);
  [[nodiscard]] std::string json(const std::filesystem::path& recording) const;
};

}  // namespace phalanx::tools::view
