#pragma once

#include <chrono>
#include <cstdint>

#include "phalanx/client/session.hpp"

namespace phalanx::client {

/// Says how far to draw between the last two states. Ticks leave the server evenly and arrive unevenly, so it
/// follows their mean beat and not each arrival. It also learns a match's speed.
class TickClock {
 public:
  /// After a jump, when there is nothing to move between.
  void restart(Time now, std::int32_t tick_rate);
  /// A state has come that is `ticks` after the last.
  void advance(Time now, std::int32_t ticks);

  /// From 0 at the earlier state to 1 at the later, where it stays until the next comes.
  [[nodiscard]] double blend(Time now) const;

 private:
  using Seconds = std::chrono::duration<double>;

  /// When the later state would have come on a steady network.
  Time beat_;
  Seconds tick_length_{1};
  std::int32_t ticks_ = 0;
  /// Since the beat was last lost.
  std::int32_t arrivals_ = 0;
};

}  // namespace phalanx::client
