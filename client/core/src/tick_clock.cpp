#include "phalanx/client/tick_clock.hpp"

#include <algorithm>

namespace phalanx::client {

void TickClock::restart(Time now, std::int32_t tick_rate) {
  beat_ = now;
  tick_length_ = Seconds(1.0 / std::max(tick_rate, 1));
  ticks_ = 0;
  arrivals_ = 0;
}

// It fits a line to the arrivals: to all of them at first, so that it finds the beat soon, and later to about
// the last two seconds'.
void TickClock::advance(Time now, std::int32_t ticks) {
  constexpr std::int32_t longest_memory = 60;
  constexpr Seconds shortest_tick{1e-5};
  const Seconds expected = tick_length_ * ticks;
  const Seconds error = Seconds(now - beat_) - expected;
  const bool is_off_beat = std::chrono::abs(error) > std::max(Seconds(0.25), 4 * expected);
  // The first tick, one after a pause, and the backlog that may come with it say nothing of the beat. But two
  // pauses in a row are the beat.
  if (arrivals_ == 0 || is_off_beat || (arrivals_ == 1 && now == beat_)) {
    if (is_off_beat && arrivals_ == 1 && now > beat_) tick_length_ = Seconds(now - beat_) / ticks;
    beat_ = now;
    arrivals_ = 1;
  } else {
    arrivals_ = std::min(arrivals_ + 1, longest_memory);
    const double n = arrivals_;
    beat_ += std::chrono::round<Time::duration>(expected + error * (4 * n - 2) / (n * (n + 1)));
    tick_length_ = std::max(shortest_tick, tick_length_ + error / ticks * 6 / (n * (n + 1)));
  }
  ticks_ = ticks;
}

double TickClock::blend(Time now) const {
  return ticks_ == 0 ? 1 : std::clamp((now - beat_) / (tick_length_ * ticks_), 0.0, 1.0);
}

}  // namespace phalanx::client
