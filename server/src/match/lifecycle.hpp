#pragma once

#include <cmath>
#include <optional>
#include <set>

#include "match/journal.hpp"
#include "phalanx/server/match.hpp"

namespace phalanx::server {

/// How long a match has been in play, leaving out the times when it was paused.
using PlayTime = Time::duration;

/// A stopwatch that says when ticks are due. They are due by their number, so lateness never adds up.
class PlayClock {
 public:
  PlayClock(double ticks_per_second, Time now) : ticks_per_second_(ticks_per_second), zero_(now) {}

  [[nodiscard]] bool is_running() const { return !stopped_at_; }
  void stop(Time now) { stopped_at_ = stopped_at_.value_or(now); }
  void resume(sim::Tick present, Time now) {
    zero_ += now - stopped_at_.value_or(now);
    stopped_at_.reset();
    count_from(present, now);
  }

  [[nodiscard]] PlayTime read(Time now) const { return stopped_at_.value_or(now) - zero_; }
  /// The answer holds only while the clock keeps running.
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

  /// The lead is one second: a restart runs this far ahead, and the disk has half as long to store the next.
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

/// Where a match is in its life, why it is paused, and the clock that follows from both.
class Lifecycle {
 public:
  /// A match only moves down this list. It may skip any state but `ending`.
  enum class State : std::uint8_t {
    waiting,    ///< Too few clients have joined.
    deploying,  ///< The players place their units.
    running,    ///< The battle ticks.
    ending,     ///< The result is decided, but not yet stored.
    over,       ///< The result is out, and the match lingers so that its clients can learn it.
  };

  /// Any number of these may hold in any state. The clock runs only while none does.
  enum class Pause : std::uint8_t {
    backend,     ///< The game's backend asked for it.
    disk,        ///< A write has taken longer than `Limits::stall_time`.
    reconnects,  ///< The server has restarted, and the clients are not back yet.
    suspended,   ///< This server is giving the match up, so this pause never ends.
  };

  Lifecycle(Context& context, Journal& journal, double ticks_per_second)
      : context_(&context), journal_(&journal), clock_(ticks_per_second, context.now) {}

  void enter(State next);
  [[nodiscard]] State state() const { return state_; }
  [[nodiscard]] bool has_ended() const { return state_ >= State::ending; }
  /// Returns whether that changed anything.
  bool set_pause(Pause reason, bool holds);
  [[nodiscard]] bool has_pause(Pause reason) const { return pauses_.contains(reason); }

  /// Clients may be sent this at once, since their messages wait for the journal.
  [[nodiscard]] Phase phase() const { return phase_in(state_); }
  /// The backend is shown this, which is `over` only once the ending is stored.
  [[nodiscard]] Phase stored_phase() const { return phase_in(state_ == State::ending ? previous_ : state_); }

  /// Stops or resumes the clock to fit the state and the pauses, and extends a ticking match's horizon.
  void update_clock(sim::Tick present, bool has_fog);
  [[nodiscard]] const PlayClock& clock() const { return clock_; }
  [[nodiscard]] PlayTime play_time() const { return clock_.read(context_->now); }
  /// A match that is still waiting gives the present, so that no time limit runs yet.
  [[nodiscard]] PlayTime started_at() const { return state_ == State::waiting ? play_time() : started_at_; }

  [[nodiscard]] std::optional<Time> stalls_at() const;
  /// Begins or ends the pause for the disk, by how long the oldest write has taken.
  void update_stall(sim::Tick present);

  /// The pause for reconnects has two deadlines. The first is due at once and starts the wait, since
  /// loading the match may have taken long. The second ends the pause.
  [[nodiscard]] std::optional<Time> reconnects_due(bool are_all_back) const;
  void on_reconnects_due();

 private:
  [[nodiscard]] Phase phase_in(State state) const;

  Context* context_;
  Journal* journal_;
  State state_ = State::waiting;
  State previous_ = State::waiting;
  std::set<Pause> pauses_;
  PlayClock clock_;
  PlayTime started_at_{0};
  std::optional<Time> awaits_reconnects_since_;
};

}  // namespace phalanx::server
