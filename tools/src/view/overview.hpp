#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "survey.hpp"

namespace phalanx::tools::view {

/// What is known of a recording so far. `Overview` in the page's types.d.ts describes its JSON.
struct Overview {
  /// "reading", "live", "complete", "cut", "excerpt" or "faulty".
  std::string_view status = "reading";
  std::int32_t first = 0;
  /// While it is still being read, this is ahead of the survey.
  std::int32_t last = 0;
  /// Why there is nothing after `last`, unless the recording is complete or merely cut.
  std::optional<proto::Fault> fault;
  Survey survey;

  /// Takes what ended a playback.
  void stop_at(const std::optional<proto::Fault>& ending);
  [[nodiscard]] std::string json(const std::filesystem::path& recording) const;
};

}  // namespace phalanx::tools::view
