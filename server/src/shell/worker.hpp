#pragma once

#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <thread>
#include <unordered_map>
#include <utility>
#include <vector>

#include "shell/load_estimate.hpp"
#include "shell/match_runner.hpp"

namespace phalanx::server {

namespace asio = boost::asio;

/// One thread, its event loop, and the matches that it alone touches. One timer serves them all.
class Worker {
 public:
  explicit Worker(const MatchRunner::Dependencies& uses) : uses_(uses) {}
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() { stop(); }

  // Any thread may call these.
  void start();
  void stop();
  [[nodiscard]] asio::io_context& io() { return io_; }
  [[nodiscard]] LoadEstimate load() const;
  [[nodiscard]] bool is_empty() const { return matches_ == 0; }
  /// Each promise is followed by `withdraw` or `adopt`.
  void promise(double work);
  void withdraw(double work);
  void adopt(std::uint64_t serial, PreparedMatch prepared);
  /// Makes its matches follow the server's state now.
  void review_soon();

  // These are for its own thread.
  /// Returns null if the match has left.
  [[nodiscard]] MatchRunner* find(std::uint64_t serial);
  [[nodiscard]] std::vector<MatchView> views() const;
  void wake(std::uint64_t serial, std::optional<Time> due, Time now);
  void retire(std::uint64_t serial);
  void add_busy_time(Time::duration time) { busy_time_ += time; }

 private:
  struct Slot {
    std::unique_ptr<MatchRunner> runner;
    std::optional<Time> due;
    /// Other matches do not wait for a slow tick before they flush.
    bool was_slow = false;
  };

  void set_alarm(Time now);
  void run_due();
  void flush_batch();
  void review();
  void sample();

  MatchRunner::Dependencies uses_;
  asio::io_context io_{1};
  asio::steady_timer alarm_{io_};
  asio::steady_timer sample_timer_{io_};
  std::unordered_map<std::uint64_t, Slot> slots_;
  std::set<std::pair<Time, std::uint64_t>> schedule_;
  std::vector<MatchRunner*> batch_;
  std::optional<Time> alarm_at_;
  /// `run_due` is running or is posted, and will set the alarm itself.
  bool is_awake_ = false;

  Time sampled_at_;
  Time::duration busy_time_{0};
  Time::duration sampled_cpu_time_{0};
  mutable std::mutex load_mutex_;
  LoadEstimate load_;
  std::atomic<std::size_t> matches_ = 0;
  std::thread thread_;
};

/// Calls `call(runner)` on the match's thread, unless the match has left by then.
template <class Call>
void visit(MatchHandle handle, Call call) {
  asio::post(handle.worker->io(), [handle, call = std::move(call)]() mutable {
    if (MatchRunner* runner = handle.worker->find(handle.serial)) call(*runner);
  });
}

}  // namespace phalanx::server
