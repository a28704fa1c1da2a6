#pragma once

#include "shell/disk_monitor.hpp"
#include "shell/worker_pool.hpp"

namespace phalanx::server {

/// The operator's matches are made however busy the threads are.
enum class Requester : std::uint8_t { backend, command_line };

/// Decides whether the server takes a new match, makes its files and hands it to a worker.
class MatchCreator {
 public:
  struct Dependencies {
    const ServerOptions& options;
    const std::atomic<ServerState>& state;
    const DiskMonitor& disk_monitor;
    MatchRegistry& matches;
    MatchStore& store;
    WorkerPool& workers;
  };

  explicit MatchCreator(const Dependencies& uses) : uses_(uses) {}

  /// The caller has claimed the id, and unless the answer is `created` this releases it. The call blocks.
  CreateOutcome create(MatchSpec spec, Requester requester);
  [[nodiscard]] std::vector<std::string> reasons_to_refuse() const;

 private:
  CreateOutcome try_to_create(MatchSpec spec, Requester requester);
  std::optional<CreateOutcome> find_obstacle(const std::string& id, std::size_t units);

  Dependencies uses_;
};

/// These two answer a request for an id that stands for a match already.
CreateOutcome compare_fingerprints(std::uint64_t known, std::uint64_t wanted);
CreateOutcome held_elsewhere();

}  // namespace phalanx::server
