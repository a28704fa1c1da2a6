#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

#include "shell/worker.hpp"

namespace phalanx::server {

/// The workers, and the choice among them. Any thread may call it.
class Crew {
 public:
  struct Withdraw {
    double work = 0;
    void operator()(Worker* worker) const { worker->withdraw(work); }
  };
  /// Room on a worker, which is given back unless a match is launched into it.
  using Berth = std::unique_ptr<Worker, Withdraw>;

  explicit Crew(Services& services);

  [[nodiscard]] const std::vector<std::unique_ptr<Worker>>& workers() const { return workers_; }
  /// On the least busy worker. Null if that would make its matches late, unless `must`.
  Berth reserve(double work, bool must);
  /// The id must be claimed in the directory.
  void launch(Berth berth, Match match, JournalFile journal, bool is_safe);

  [[nodiscard]] bool is_overloaded() const;
  [[nodiscard]] double busy_share() const;

 private:
  [[nodiscard]] bool has_room(const Worker& worker, double work) const;

  Services* services_;
  std::vector<std::unique_ptr<Worker>> workers_;
  std::mutex choosing_;
  std::atomic<std::uint64_t> serials_ = 0;
};

}  // namespace phalanx::server
