#pragma once

#include <chrono>
#include <cstdint>

namespace phalanx::server {

/// How long the files of finished matches stay. 0 is no limit.
struct Retention {
  /// A recording's desync reports go with it.
  std::chrono::milliseconds recordings_for{0};
  /// For all recordings and desync reports, those of running matches too. The oldest go first.
  std::uint64_t recording_bytes = 0;
  std::chrono::milliseconds results_for{0};

  [[nodiscard]] bool has_limit() const {
    return recordings_for.count() > 0 || recording_bytes > 0 || results_for.count() > 0;
  }
};

}  // namespace phalanx::server
