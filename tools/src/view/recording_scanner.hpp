#pragma once

#include <cstdint>
#include <mutex>
#include <stop_token>
#include <thread>

#include "overview.hpp"
#include "recording_file.hpp"

namespace phalanx::tools::view {

/// Reads a recording from its start on a thread of its own, and goes on reading as it grows. So the page
/// opens at once, and every byte is checked all the same.
class RecordingScanner {
 public:
  explicit RecordingScanner(RecordingFile recording);

  [[nodiscard]] Overview overview() const;

 private:
  void watch(const std::stop_token& stop);
  /// Summarises the ticks that the file has gained, and gives what stopped it.
  std::optional<proto::Fault> read_on(const std::stop_token& stop);
  void take_tick();
  void wait_for_more(const std::stop_token& stop, bool has_grown);

  RecordingFile recording_;
  /// The last tick summarised, if any, and its hash.
  std::int32_t tick_ = -1;
  std::uint64_t hash_ = 0;
  mutable std::mutex mutex_;
  Overview overview_;
  std::jthread thread_;
};

}  // namespace phalanx::tools::view
