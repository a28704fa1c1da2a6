#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "phalanx/server/outbox.hpp"
#include "system/chance.hpp"

namespace phalanx::testing {

using server::Time;

/// What a run must meet to prove anything. Each is counted where it takes effect, not where it is planned.
enum class Happening : std::uint8_t {
  delay,
  split_read,
  network_stall,
  reset,
  half_open,
  late_hello,
  slow_read,
  skip_ahead,
  disk_stall,
  torn_write,
  full_disk,
  result_retry,
  leftover_cleared,
  takeover_refused,
  lost_lock,
  crash_between_files,
  power_cut,
  unsynced_bytes,
  unsynced_name,
  hole,
  crash,
  crash_in_creation,
  crash_in_recovery,
  crash_in_deployment,
  crash_in_ending,
  suspend,
  pause,
  desync,
  desync_report,
  rejoin,
  late_join,
  placement,
  acknowledgement,
  surrender,
  end_by_backend,
  group,
  message,
  stand_in,
  hand_back,
};

inline constexpr std::array<std::string_view, 39> happening_names{"delay",
                                                                  "split_read",
                                                                  "network_stall",
                                                                  "reset",
                                                                  "half_open",
                                                                  "late_hello",
                                                                  "slow_read",
                                                                  "skip_ahead",
                                                                  "disk_stall",
                                                                  "torn_write",
                                                                  "full_disk",
                                                                  "result_retry",
                                                                  "leftover_cleared",
                                                                  "takeover_refused",
                                                                  "lost_lock",
                                                                  "crash_between_files",
                                                                  "power_cut",
                                                                  "unsynced_bytes",
                                                                  "unsynced_name",
                                                                  "hole",
                                                                  "crash",
                                                                  "crash_in_creation",
                                                                  "crash_in_recovery",
                                                                  "crash_in_deployment",
                                                                  "crash_in_ending",
                                                                  "suspend",
                                                                  "pause",
                                                                  "desync",
                                                                  "desync_report",
                                                                  "rejoin",
                                                                  "late_join",
                                                                  "placement",
                                                                  "acknowledgement",
                                                                  "surrender",
                                                                  "end_by_backend",
                                                                  "group",
                                                                  "message",
                                                                  "stand_in",
                                                                  "hand_back"};

/// A promise that the disk breaks, so that the test can show that it would notice.
enum class DiskLie : std::uint8_t {
  none,
  appends,       ///< Appends are said to be safe before they are.
  file_syncs,    ///< The store's syncs of a file do nothing, as if it had skipped them.
  folder_syncs,  ///< The same goes for its syncs of the folder.
};

struct Report {
  /// Broken promises.
  std::vector<std::string> findings;
  std::array<std::uint64_t, happening_names.size()> counts{};
  /// Of every byte that was read or stored, and when.
  std::uint64_t digest = 0;
};

/// The clock and the chance that all of a run shares, and its report.
struct World {
  explicit World(std::uint64_t seed) : chance(seed) {}

  Chance chance;
  Time now;
  Report report;
  /// Gets the run's story, if anyone wants it.
  std::ostream* story = nullptr;

  [[nodiscard]] std::int64_t elapsed_ms() const {
    return now.time_since_epoch() / std::chrono::milliseconds(1);
  }

  void count(Happening happening, std::uint64_t times = 1) {
    report.counts.at(sim::index(happening)) += times;
  }

  void tell(std::string_view who, std::string_view what) const {
    if (story != nullptr) *story << elapsed_ms() << " ms: " << who << ": " << what << '\n';
  }

  void digest(std::string_view bytes) {
    constexpr std::uint64_t odd = 0x9e3779b97f4a7c15;
    report.digest = (report.digest ^ sim::hash_bytes(bytes)) * odd + elapsed_ms();
  }
};

}  // namespace phalanx::testing
