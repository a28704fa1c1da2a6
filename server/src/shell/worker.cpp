#include "shell/worker.hpp"

#include <algorithm>
#include <ctime>

namespace phalanx::server {
namespace {

/// Ticks that are due within one of these share a wake-up.
using TimerResolution = std::chrono::milliseconds;
/// Matches advance for this long, and then they flush and the sockets are read.
constexpr std::chrono::milliseconds longest_batch{2};
constexpr std::chrono::milliseconds sample_time{250};

Time::duration thread_cpu_time() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

}  // namespace

void Worker::start() {
  thread_ = std::thread([this] {
    sampled_at_ = real_time() - sample_time;
    sample();
    io_.run();
  });
}

void Worker::stop() {
  io_.stop();
  if (thread_.joinable()) thread_.join();
}

LoadEstimate Worker::load() const {
  const std::scoped_lock lock(load_mutex_);
  return load_;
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

void Worker::adopt(std::uint64_t serial, PreparedMatch prepared) {
  asio::post(io_, [this, serial, prepared = std::move(prepared)]() mutable {
    {
      const std::scoped_lock lock(load_mutex_);
      load_.arrive(prepared.work);
    }
    slots_[serial].runner =
        std::make_unique<MatchRunner>(uses_, MatchHandle{this, serial}, std::move(prepared));
    find(serial)->advance(real_time());
    find(serial)->flush();
  });
}

void Worker::review_soon() {
  asio::post(io_, [this] { review(); });
}

MatchRunner* Worker::find(std::uint64_t serial) {
  const auto slot = slots_.find(serial);
  return slot == slots_.end() ? nullptr : slot->second.runner.get();
}

std::vector<MatchView> Worker::views() const {
  std::vector<MatchView> views;
  views.reserve(slots_.size());
  for (const auto& [serial, slot] : slots_) views.push_back(slot.runner->view());
  return views;
}

// A match that is behind queues up as due now, so that however far behind it is, it starves no other.
void Worker::wake(std::uint64_t serial, std::optional<Time> due, Time now) {
  Slot& slot = slots_.at(serial);
  if (due && *due <= now) due = std::min(slot.due.value_or(now), now);
  if (due == slot.due) return;
  if (slot.due) schedule_.erase({*slot.due, serial});
  slot.due = due;
  if (due) schedule_.emplace(*due, serial);
  set_alarm(now);
}

// The runner is still on the stack, so it is destroyed later.
void Worker::retire(std::uint64_t serial) {
  wake(serial, std::nullopt, real_time());
  asio::post(io_, [runner = std::move(slots_.extract(serial).mapped().runner)] {});
  --matches_;
}

void Worker::set_alarm(Time now) {
  if (is_awake_ || schedule_.empty()) return;
  if (schedule_.begin()->first <= now) {
    is_awake_ = true;
    asio::post(io_, [this] { run_due(); });
    return;
  }
  const Time at = std::chrono::ceil<TimerResolution>(schedule_.begin()->first);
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
  while (!schedule_.empty() && schedule_.begin()->first <= began && now < began + longest_batch) {
    Slot& slot = slots_.at(schedule_.extract(schedule_.begin()).value().second);
    slot.due.reset();
    if (slot.was_slow) {
      flush_batch();
      now = real_time();
    }
    const Time before = std::exchange(now, slot.runner->advance(now));
    slot.was_slow = now - before > longest_batch;
    batch_.push_back(slot.runner.get());
  }
  flush_batch();
  is_awake_ = false;
  set_alarm(real_time());
}

void Worker::flush_batch() {
  for (MatchRunner* runner : batch_) runner->flush();
  batch_.clear();
}

void Worker::review() {
  for (auto next = slots_.begin(); next != slots_.end();) {
    // Stepped past first, since a review may retire its match.
    MatchRunner& runner = *(next++)->second.runner;
    runner.review();
  }
}

// CPU time misses the waits for a core on a crowded machine, and time in matches misses the event loop.
void Worker::sample() {
  using Span = std::chrono::duration<double>;
  const Time now = real_time();
  const Time::duration cpu_time = thread_cpu_time();
  const Span busy =
      std::max(std::exchange(busy_time_, {}), cpu_time - std::exchange(sampled_cpu_time_, cpu_time));
  const Span passed = now - std::exchange(sampled_at_, now);
  LoadEstimate::Sample seen{.busy_share = std::min(busy / passed, 1.0)};
  for (const auto& [serial, slot] : slots_) slot.runner->add_to(seen);
  seen.work_done /= passed.count();
  {
    const std::scoped_lock lock(load_mutex_);
    load_.take(seen);
  }
  review();
  sample_timer_.expires_at(now + sample_time);
  sample_timer_.async_wait([this](boost::system::error_code error) {
    if (!error) sample();
  });
}

}  // namespace phalanx::server
