#include "recording_scanner.hpp"

#include <algorithm>
#include <chrono>
#include <iostream>
#include <utility>

#include "phalanx/content/printable.hpp"

namespace phalanx::tools::view {
namespace {

constexpr std::chrono::milliseconds growth_poll_time{100};
/// With no server's marker beside it, a file counts as live for this long after it grew.
constexpr std::chrono::seconds live_time{15};

}  // namespace

RecordingScanner::RecordingScanner(RecordingFile recording)
    : recording_(std::move(recording)), thread_([this](const std::stop_token& stop) { watch(stop); }) {}

Overview RecordingScanner::overview() const {
  const std::scoped_lock lock(mutex_);
  return overview_;
}

void RecordingScanner::watch(const std::stop_token& stop) {
  for (bool has_grown = false; !stop.stop_requested(); has_grown = true) {
    std::optional<proto::Fault> ending;
    try {
      ending = read_on(stop);
    } catch (const std::exception& error) {
      ending = {proto::FaultKind::unreadable, error.what()};
    }
    if (!ending || ending->kind != proto::FaultKind::cut) {
      if (ending)
        std::cerr << "error: " + content::printable(recording_.path().string() + ": " + ending->message) +
                         '\n';
      const std::scoped_lock lock(mutex_);
      overview_.last = std::max(tick_, 0);
      if (ending) {
        overview_.stop_at(*ending);
      } else {
        overview_.stop_at_end(recording_.playback());
      }
      return;
    }
    wait_for_more(stop, has_grown);
  }
}

std::optional<proto::Fault> RecordingScanner::read_on(const std::stop_token& stop) {
  if (tick_ < 0) {
    const std::int32_t last = recording_.find_last_tick().value_or(0);
    const std::scoped_lock lock(mutex_);
    overview_.last = last;
  }
  if (auto fault = recording_.try_seek(std::max(tick_, 0))) return fault;
  if (tick_ < 0) take_tick();
  if (recording_.playback().hash() != hash_)
    return proto::Fault{proto::FaultKind::unreadable, "another match has been recorded over this one"};
  while (!stop.stop_requested() && recording_.playback().step()) take_tick();
  return recording_.playback().fault();
}

void RecordingScanner::take_tick() {
  const proto::Playback& playback = recording_.playback();
  tick_ = playback.tick().count;
  hash_ = playback.hash();
  const std::scoped_lock lock(mutex_);
  overview_.summary.add(playback);
  overview_.last = std::max(overview_.last, tick_);
}

void RecordingScanner::wait_for_more(const std::stop_token& stop, bool has_grown) {
  const auto since = std::chrono::steady_clock::now();
  do {
    const bool is_fresh = has_grown && std::chrono::steady_clock::now() - since < live_time;
    const bool is_live = is_fresh || recording_.is_marked_running();
    {
      const std::scoped_lock lock(mutex_);
      overview_.status = is_live ? "live" : "cut";
    }
    std::this_thread::sleep_for(growth_poll_time);
  } while (!stop.stop_requested() && !recording_.has_changed_size());
}

}  // namespace phalanx::tools::view
