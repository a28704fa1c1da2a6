#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <utility>

#include "admin/results.hpp"
#include "disk/disk.hpp"
#include "phalanx/machine/executor.hpp"
#include "phalanx/server/server.hpp"
#include "phalanx/server/tokens.hpp"
#include "shell/census.hpp"
#include "shell/directory.hpp"
#include "shell/disk_watch.hpp"
#include "shell/log.hpp"
#include "shell/metrics.hpp"
#include "shell/work_queue.hpp"

namespace phalanx::server {

/// It only ever moves down this list.
enum class Stage : std::uint8_t { serving, draining, suspending };

/// What all of the server's threads share.
struct Services {
  explicit Services(ServerOptions given) : options(std::move(given)) {}

  [[nodiscard]] std::filesystem::path recording_of(const std::string& id) const {
    return options.replays / (id + ".phx");
  }
  /// These two block. A file that cannot be looked at counts as there, since that destroys nothing.
  [[nodiscard]] bool has_recording(const std::string& id) const;
  [[nodiscard]] bool has_marker(const std::string& id) const;
  /// Stores a result and makes it known. It blocks.
  [[nodiscard]] bool publish(const MatchResult& result);
  /// It blocks.
  void remove_marker(const std::string& id);
  /// Holds the folder to `options.retention`. It blocks.
  void sweep_folder();
  /// After this no background work runs, and the disk tells nobody anything.
  void stop_background();

  const ServerOptions options;
  std::atomic<Stage> stage = Stage::serving;
  /// Not while it is on its way out of a fleet.
  std::atomic<bool> takes_matches_over = true;
  Log log{options.log};
  Metrics metrics;
  const std::unique_ptr<sim::Executor> executor = machine::make_executor(
      static_cast<int>(options.threads), options.vectors ? machine::vector_kernels() : sim::plain_kernels);
  Census census{options.capacity};
  Directory directory;
  const Tokens tokens{options.secrets};
  const Results results{options.replays, options.fsync};
  DiskWatch disk_watch{log, metrics};
  std::unique_ptr<Disk> disk =
      std::make_unique<Disk>(DiskOptions{.threads = options.fsync ? 8U : 2U, .fsync = options.fsync});

  // Apart, so that what clients can ask for never holds up what the server owes.
  WorkQueue snapshots{(options.threads + 3) / 4, log};
  WorkQueue lookups{1, log};
  WorkQueue creations{2, log};
  WorkQueue recoveries{(options.threads + 1) / 2, log};
  WorkQueue endings{2, log};
  WorkQueue probes{1, log};
  WorkQueue sweeps{1, log};
  WorkQueue announcements{1, log};
};

}  // namespace phalanx::server
