#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "load/client_pool.hpp"

namespace phalanx::tools::load {

struct LoadPlan {
  std::string scenario_file;
  std::string scenario_name;
  std::size_t matches = 100;
  double seconds = 10;
  std::size_t stalled = 0;
  std::size_t garbage = 0;
  /// More arguments for `serve`.
  std::vector<std::string> server_arguments;
};

/// The server's own metrics at one moment.
struct Sample {
  double seconds = 0;
  double cpu_seconds = 0;
  std::uint64_t match_ticks = 0;
  std::uint64_t late_ticks = 0;
  std::uint64_t resident_bytes = 0;
  std::uint64_t matches = 0;
  std::uint64_t connections = 0;
};

struct LoadReport {
  /// The samples run from before the first match to the end.
  std::vector<Sample> samples;
  ClientCounts clients;
  std::uint64_t refused_creations = 0;
};

/// Starts a server, and keeps it in matches as a game's backend would, until the time is up or
/// `interrupted` is set. It tells its progress on stderr, and throws if it cannot go on.
LoadReport run_load(const LoadPlan& plan, const std::atomic<bool>& interrupted);

}  // namespace phalanx::tools::load
