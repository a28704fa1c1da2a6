#include "match/lifecycle.hpp"

#include "match/words.hpp"

namespace phalanx::server {

void Lifecycle::enter(State next) {
  if (state_ == State::waiting) started_at_ = play_time();
  if (next == State::running) clock_.count_from(sim::Tick{0}, context_->now);
  previous_ = std::exchange(state_, next);
}

bool Lifecycle::set_pause(Pause reason, bool holds) {
  return holds ? pauses_.insert(reason).second : pauses_.erase(reason) > 0;
}

Phase Lifecycle::phase_in(State state) const {
  if (has_pause(Pause::disk)) return Phase::stalled;
  if (state >= State::ending) return Phase::over;
  if (has_pause(Pause::backend)) return Phase::paused;
  if (state == State::waiting || has_pause(Pause::reconnects)) return Phase::waiting;
  return state == State::deploying ? Phase::deploying : Phase::running;
}

void Lifecycle::update_clock(sim::Tick present, bool has_fog) {
  if (!pauses_.empty() || has_ended()) {
    clock_.stop(context_->now);
    return;
  }
  if (!clock_.is_running()) clock_.resume(present, context_->now);
  if (state_ == State::running) journal_->keep_horizon_ahead(present, clock_.horizon_lead_ticks(), has_fog);
}

std::optional<Time> Lifecycle::stalls_at() const {
  const std::optional<Time> since = journal_->waiting_since();
  return since ? std::optional(*since + clamp_wait(context_->limits.stall_time)) : std::nullopt;
}

void Lifecycle::update_stall(sim::Tick present) {
  const bool is_overdue = stalls_at().value_or(Time::max()) <= context_->now;
  if (!set_pause(Pause::disk, is_overdue)) return;
  if (is_overdue) {
    context_->warn(fill_in("stalled on tick {}: the disk has kept it waiting for {} ms", present.count,
                           context_->limits.stall_time.count()));
  } else {
    context_->inform("goes on: the disk has caught up");
  }
}

std::optional<Time> Lifecycle::reconnects_due(bool are_all_back) const {
  if (!has_pause(Pause::reconnects)) return std::nullopt;
  if (!awaits_reconnects_since_ || are_all_back) return context_->now;
  const Limits& limits = context_->limits;
  return *awaits_reconnects_since_ + clamp_wait(has_ended() ? limits.return_time : limits.resume_wait);
}

void Lifecycle::on_reconnects_due() {
  if (std::exchange(awaits_reconnects_since_, context_->now)) set_pause(Pause::reconnects, false);
}

}  // namespace phalanx::server
