#include "shell/worker.hpp"

#include <boost/asio/executor_work_guard.hpp>

#include <algorithm>
#include <ctime>

#include "shell/priority.hpp"
#include "shell/worker_pool.hpp"

namespace phalanx::server {
namespace {

/// Ticks that are due within one of these share a wake-up.
using TimerResolution = std::chrono::milliseconds;
/// Matches advance for this long, and then they flush and the sockets are read.
constexpr std::chrono::milliseconds longest_batch{2};
constexpr std::chrono::milliseconds sample_time{250};
constexpr std::chrono::seconds stuck_time{1};

Time::duration thread_cpu_time() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

}  // namespace

void Worker::start() {
  thread_ = std::thread([this] {
    if (role_.is_isolated) lower_thread_priority();
    const auto keep_running = asio::make_work_guard(io_);
    io_.run();
  });
}

void Worker::stop() {
  io_.stop();
  if (thread_.joinable()) thread_.join();
}

LoadEstimate Worker::load() const {
  const std::scoped_lock lock(load_mutex_);
  LoadEstimate load = load_;
  if (real_time() > stuck_at_.load()) load.saturate();
  return load;
}

void Worker::promise(double work) {
  const std::scoped_lock lock(load_mutex_);
  load_.promise(work);
  ++matches_;
}

void Worker::withdraw(double work) {
  const std::scoped_lock lock(load_mutex_);
  load_.withdraw(work);
  --matches_;
}

void Worker::adopt(std::unique_ptr<MatchRunner> runner) {
  asio::post(io_, [this, owned = std::move(runner)]() mutable {
    MatchRunner& arrived = *owned;
    {
      const std::scoped_lock lock(load_mutex_);
      load_.arrive(arrived.work());
    }
    if (!is_sampling_) begin_sampling();
    runners_[arrived.serial()] = std::move(owned);
    arrived.attach(*this);
  });
}

void Worker::review_soon() {
  asio::post(io_, [this] { review(); });
}

MatchRunner* Worker::find(std::uint64_t serial) {
  const auto found = runners_.find(serial);
  return found == runners_.end() ? nullptr : found->second.get();
}

void Worker::publish_views() {
  for (const auto& [serial, runner] : runners_) runner->publish_view();
}

// A match that is behind queues up as due now, so that however far behind it is, it starves no other.
void Worker::wake(Appointment& appointment, std::optional<Time> due, Time now) {
  const std::optional<Time> before = appointment.is_linked() ? std::optional(appointment.due) : std::nullopt;
  if (due && *due <= now) due = std::min(before.value_or(now), now);
  if (due == before) return;
  appointment.unlink();
  if (!due) return;
  appointment.due = *due;
  // Most often it is the latest of all.
  schedule_.insert(schedule_.end(), appointment);
  set_alarm(now);
}

// The runner is still on the stack, so it is destroyed later.
void Worker::retire(std::uint64_t serial) {
  asio::post(io_, [runner = remove(serial)] {});
}

Time::duration Worker::account_for(Time::duration wall_time, Time ended) {
  busy_time_ += wall_time;
  return meter_.cost_of(wall_time, ended, thread_cpu_time);
}

// The match stops at once, so that the events which it has waiting here cost the others nothing. But its
// runner may still be on the stack, so the other thread gets it later.
void Worker::move_if_costly(MatchRunner& runner) {
  if (!runner.take_overdraft() || (role_.is_isolated && matches_ == 1)) return;
  Worker* next = pool_->promise_isolation(*this, runner.work());
  if (next == nullptr) return;
  runner.detach();
  asio::post(io_, [next, moving = remove(runner.serial())]() mutable { next->adopt(std::move(moving)); });
}

std::unique_ptr<MatchRunner> Worker::remove(std::uint64_t serial) {
  std::unique_ptr<MatchRunner> runner = std::move(runners_.extract(serial).mapped());
  runner->appointment().unlink();
  --matches_;
  return runner;
}

void Worker::set_alarm(Time now) {
  if (is_awake_ || schedule_.empty()) return;
  if (schedule_.begin()->due <= now) {
    is_awake_ = true;
    asio::post(io_, [this] { run_due(); });
    return;
  }
  const Time at = std::chrono::ceil<TimerResolution>(schedule_.begin()->due);
  if (alarm_at_ && *alarm_at_ <= at) return;
  alarm_at_ = at;
  alarm_.expires_at(at);
  alarm_.async_wait([this](boost::system::error_code error) {
    if (error) return;
    alarm_at_.reset();
    if (!is_awake_) run_due();
  });
}

void Worker::run_due() {
  is_awake_ = true;
  const Time began = real_time();
  Time now = began;
  while (!schedule_.empty() && schedule_.begin()->due <= began && now < began + longest_batch) {
    Appointment& next = *schedule_.begin();
    next.unlink();
    if (next.was_slow) {
      flush_batch();
      now = real_time();
    }
    const Time before = std::exchange(now, next.runner->advance(now));
    next.was_slow = now - before > longest_batch;
    batch_.push_back(next.runner);
  }
  flush_batch();
  is_awake_ = false;
  set_alarm(real_time());
}

void Worker::flush_batch() {
  for (MatchRunner* runner : batch_) {
    runner->flush();
    move_if_costly(*runner);
  }
  batch_.clear();
}

void Worker::review() {
  for (auto next = runners_.begin(); next != runners_.end();) {
    // Stepped past first, since a review may retire its match.
    MatchRunner& runner = *(next++)->second;
    runner.review();
  }
}

void Worker::begin_sampling() {
  is_sampling_ = true;
  sampled_at_ = real_time();
  sampled_cpu_time_ = thread_cpu_time();
  busy_time_ = {};
  await_sample();
}

void Worker::await_sample() {
  stuck_at_ = sampled_at_ + stuck_time;
  sample_timer_.expires_at(sampled_at_ + sample_time);
  sample_timer_.async_wait([this](boost::system::error_code error) {
    if (!error) sample();
  });
}

// CPU time misses the waits for a core on a crowded machine, and time in matches misses the event loop.
// Isolated workers outnumber the cores and wait for each other, so their waits would count a core twice.
void Worker::sample() {
  using Span = std::chrono::duration<double>;
  const Time now = real_time();
  const Time::duration cpu_time = thread_cpu_time();
  const Time::duration in_matches = std::exchange(busy_time_, {});
  const Time::duration on_core = cpu_time - std::exchange(sampled_cpu_time_, cpu_time);
  const Span busy = role_.is_isolated ? on_core : std::max(in_matches, on_core);
  const Span passed = now - std::exchange(sampled_at_, now);
  LoadEstimate::Sample seen{.busy_share = std::min(busy / passed, 1.0)};
  for (const auto& [serial, runner] : runners_) runner->add_to(seen);
  seen.work_done /= passed.count();
  is_sampling_ = !runners_.empty();
  stuck_at_ = Time::max();
  {
    const std::scoped_lock lock(load_mutex_);
    load_.take(seen);
    if (!is_sampling_) load_.rest();
  }
  publish_views();
  review();
  if (is_sampling_) await_sample();
}

}  // namespace phalanx::server
