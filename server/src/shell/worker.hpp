#pragma once

#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>
#include <unordered_map>
#include <utility>
#include <vector>

#include "shell/load_estimate.hpp"
#include "shell/match_runner.hpp"
#include "shell/time_budget.hpp"

namespace phalanx::server {

namespace asio = boost::asio;

class WorkerPool;

/// One thread, its event loop, and the matches that it alone touches. One timer serves them all.
class Worker {
 public:
  struct Role {
    /// An isolated worker has a low priority, and takes the matches that are large or costly.
    bool is_isolated = false;
    const sim::Executor* executor = nullptr;
    /// Its matches' snapshots and desync reports are made here.
    WorkQueue* jobs = nullptr;
  };

  Worker(WorkerPool& pool, const Role& role) : pool_(&pool), role_(role) {}
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() { stop(); }

  // Any thread may call these.
  void start();
  void stop();
  [[nodiscard]] asio::io_context& io() { return io_; }
  [[nodiscard]] const Role& role() const { return role_; }
  [[nodiscard]] LoadEstimate load() const;
  [[nodiscard]] bool is_empty() const { return matches_ == 0; }
  /// Each promise is followed by `withdraw` or `adopt`.
  void promise(double work);
  void withdraw(double work);
  void adopt(std::unique_ptr<MatchRunner> runner);
  /// Makes its matches follow the server's state now.
  void review_soon();

  // These are for its own thread.
  /// Returns null if the match has left.
  [[nodiscard]] MatchRunner* find(std::uint64_t serial);
  void publish_views();
  void wake(Appointment& appointment, std::optional<Time> due, Time now);
  void retire(std::uint64_t serial);
  /// Counts a call that has just ended as busy time, and returns what its match is to be charged.
  Time::duration account_for(Time::duration wall_time, Time ended);
  /// Sends a match that has overdrawn its budget to an isolated worker. Call it only between events.
  void move_if_costly(MatchRunner& runner);

 private:
  std::unique_ptr<MatchRunner> remove(std::uint64_t serial);
  void set_alarm(Time now);
  void run_due();
  void flush_batch();
  void review();
  void begin_sampling();
  void await_sample();
  void sample();

  WorkerPool* pool_;
  Role role_;
  asio::io_context io_{1};
  asio::steady_timer alarm_{io_};
  asio::steady_timer sample_timer_{io_};
  std::unordered_map<std::uint64_t, std::unique_ptr<MatchRunner>> runners_;
  Schedule schedule_;
  std::vector<MatchRunner*> batch_;
  std::optional<Time> alarm_at_;
  /// `run_due` is running or is posted, and will set the alarm itself.
  bool is_awake_ = false;

  CallMeter meter_;
  bool is_sampling_ = false;
  Time sampled_at_;
  Time::duration busy_time_{0};
  Time::duration sampled_cpu_time_{0};
  mutable std::mutex load_mutex_;
  LoadEstimate load_;
  /// The thread counts as fully busy if it has taken no sample by then.
  std::atomic<Time> stuck_at_ = Time::max();
  std::atomic<std::size_t> matches_ = 0;
  std::thread thread_;
};

}  // namespace phalanx::server
