// What a match does of its own accord, and when.

#include "match/logic.hpp"

namespace phalanx::server {

/// Keeps the earliest of the tasks that it is offered. Of two with one time, the first wins.
struct Match::Logic::Deadline {
  Time at = Time::max();
  void (*task)(Logic&) = nullptr;

  void offer(std::optional<Time> time, void (*other)(Logic&)) {
    if (time && *time < at) *this = {*time, other};
  }
};

Match::Logic::Deadline Match::Logic::next_deadline() const {
  Deadline next;
  if (clients_.is_closed()) return next;
  const bool is_stalled = lifecycle_.has_pause(Pause::disk);
  if (!lifecycle_.has_pause(Pause::suspended)) {
    for (const sim::Team view : clients_.awaited_views())
      next.offer(can_welcome_at(view), [](Logic& m) { m.welcome_postponed(); });
    next.offer(clients_.next_paid_up_at(), [](Logic& m) { m.hear_those_waiting(); });
    next.offer(broadcast_.skips_due_at(), [](Logic& m) { m.broadcast_.skip_those_due(); });
    next.offer(ending_.lingers_until(clients_.size() > 0 || clients_.has_postponed()),
               [](Logic& m) { m.clients_.close_all(); });
  } else if (is_stored() || is_stalled) {
    // Held messages go out first, unless the disk would keep the clients from their next server.
    next.offer(context_.now, [](Logic& m) { m.clients_.close_all(reject_suspended_match().bytes); });
  }
  if (!is_stalled) next.offer(lifecycle_.stalls_at(), [](Logic& m) { m.lifecycle_.update_stall(m.tick()); });
  const bool are_all_back = clients_.are_enough(spec_.policy) && !seats_.is_anyone_away_since_restart();
  next.offer(lifecycle_.reconnects_due(are_all_back), [](Logic& m) { m.lifecycle_.on_reconnects_due(); });
  next.offer(clients_.next_check_at(), [](Logic& m) { m.clients_.drop_unresponsive(); });
  next.offer(snapshots_.dispatch_at(), [](Logic& m) { m.snapshots_.dispatch(); });
  // A match that is behind always has an earlier tick, which must not keep the tasks above waiting.
  if (lifecycle_.clock().is_running() && next.at > context_.now) offer_play_deadlines(next);
  return next;
}

void Match::Logic::offer_play_deadlines(Deadline& next) const {
  const PlayClock& clock = lifecycle_.clock();
  if (state() == State::waiting) {
    const PlayTime patience = clamp_wait(spec_.policy.start_within);
    if (clients_.are_enough(spec_.policy)) {
      next.offer(context_.now, [](Logic& m) { m.start(); });
    } else if (patience > PlayTime::zero()) {
      next.offer(clock.when(patience), [](Logic& m) { m.end_early(m.ending_.never_started()); });
    }
    return;
  }
  if (deployment_) {
    next.offer(deployment_->finishes_at(), [](Logic& m) { m.finish_deployment(); });
  } else if (simulation_.has_played_out()) {
    next.offer(context_.now, [](Logic& m) { m.end_if_decided(); });
  } else if (tick() < journal_.stored_horizon()) {
    next.offer(clock.due(tick() + 1), [](Logic& m) { m.run_due_tick(); });
  }
  next.offer(absences_.next_forfeit_at(), [](Logic& m) {
    for (const sim::SeatId seat : m.absences_.due_to_forfeit()) m.concede(seat, EndReason::abandoned);
    m.end_if_decided();
  });
}

std::optional<Time> Match::Logic::wake_at() const {
  const Deadline next = next_deadline();
  return next.task == nullptr ? std::nullopt : std::optional(next.at);
}

void Match::Logic::advance() {
  const auto ticks_before = context_.outbox.counts.ticks;
  for (auto next = next_deadline(); next.task != nullptr && next.at <= context_.now; next = next_deadline()) {
    next.task(*this);
    if (context_.outbox.counts.ticks != ticks_before) return;
    settle();
  }
}

}  // namespace phalanx::server
