#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <optional>

#include "match/context.hpp"
#include "phalanx/sim/ids.hpp"

namespace phalanx::server {

/// How long a match has been in play, leaving out the times when it was held up.
using PlayTime = Time::duration;

/// A stopwatch that says when ticks are due. They are due by their number, so lateness never adds up.
class PlayClock {
 public:
  PlayClock(double ticks_per_second, Time now) : ticks_per_second_(ticks_per_second), zero_(now) {}

  [[nodiscard]] bool is_running() const { return !stopped_at_; }
  void stop(Time now) { stopped_at_ = stopped_at_.value_or(now); }
  void go_on(Time now) {
    zero_ += now - stopped_at_.value_or(now);
    stopped_at_.reset();
  }

  [[nodiscard]] PlayTime read(Time now) const { return stopped_at_.value_or(now) - zero_; }
  /// It holds while the clock runs.
  [[nodiscard]] Time when(PlayTime time) const { return zero_ + time; }

  /// Forgives all lateness: the tick after `present` is due one tick's length from now.
  void count_from(sim::Tick present, Time now) {
    origin_tick_ = present;
    origin_ = read(now);
  }
  [[nodiscard]] Time due(sim::Tick tick) const { return when(origin_ + length_of(tick - origin_tick_)); }

  [[nodiscard]] PlayTime length_of(std::int32_t ticks) const {
    using Seconds = std::chrono::duration<double>;
    return std::chrono::round<PlayTime>(std::min<Seconds>(Seconds(ticks / ticks_per_second_), longest_wait));
  }

  /// A second's worth: a restart runs this far ahead, and the disk has half as long to store the next.
  [[nodiscard]] std::int32_t horizon_lead_ticks() const {
    return static_cast<std::int32_t>(std::clamp(std::ceil(ticks_per_second_), 2.0, 10'000.0));
  }

 private:
  double ticks_per_second_;
  Time zero_;
  std::optional<Time> stopped_at_;
  PlayTime origin_{0};
  sim::Tick origin_tick_;
};

}  // namespace phalanx::server
