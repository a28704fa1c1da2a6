#pragma once

#include "shell/worker.hpp"

namespace phalanx::server {

/// The workers, and the choice among them. Any thread may call it.
class WorkerPool {
 public:
  struct Cancel {
    double work = 0;
    void operator()(Worker* worker) const { worker->withdraw(work); }
  };
  /// Room on a worker, which is given back unless a match is launched into it.
  using Reservation = std::unique_ptr<Worker, Cancel>;

  WorkerPool(std::size_t threads, double max_busy_share, const MatchRunner::Dependencies& for_runners);

  [[nodiscard]] const std::vector<std::unique_ptr<Worker>>& all() const { return workers_; }
  /// Chooses the least busy worker. Returns null if that would make its matches late, unless `must`.
  Reservation reserve(double work, bool must);
  /// The id must be claimed in the registry.
  void launch(Reservation reservation, Match match, std::unique_ptr<File> recording, bool is_durable);

  [[nodiscard]] bool is_overloaded() const;
  [[nodiscard]] double busy_share() const;

 private:
  [[nodiscard]] bool has_room(const Worker& worker, double work) const;

  double max_busy_share_;
  MatchRegistry* matches_;
  std::vector<std::unique_ptr<Worker>> workers_;
  std::mutex choosing_;
  std::atomic<std::uint64_t> serials_ = 0;
};

}  // namespace phalanx::server
