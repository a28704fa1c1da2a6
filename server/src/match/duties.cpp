#include <fmt/format.h>

#include <algorithm>

#include "match/logic.hpp"

/// All that a match does of its own accord, and when.
namespace phalanx::server {

Match::Logic::Duty Match::Logic::next_duty() const {
  Duty duty;
  if (is_closed_) return duty;
  duty.offer(closes_at(), &Logic::close);
  duty.offer(is_stalled_ ? std::nullopt : stalls_at(), &Logic::stall);
  duty.offer(gathered_at(), &Logic::gather);
  duty.offer(audience_.sweep_at(), &Logic::sweep);
  duty.offer(snapshots_.dispatch_at(), &Logic::dispatch_snapshots);
  // A match that is behind always has an earlier tick, which must not keep these waiting.
  if (clock_.is_running() && duty.at > context_.now) offer_play(duty);
  return duty;
}

void Match::Logic::offer_play(Duty& duty) const {
  if (!started_at_) {
    const PlayTime patience = bounded(spec_.policy.start_within);
    if (has_enough_clients()) {
      duty.offer(context_.now, &Logic::start);
    } else if (patience > PlayTime::zero()) {
      duty.offer(clock_.when(patience), &Logic::give_up_waiting);
    }
    return;
  }
  if (muster_) {
    duty.offer(muster_->is_everyone_ready() ? context_.now : clock_.when(deployment_ends()),
               &Logic::finish_deployment);
  } else if (has_played_out()) {
    duty.offer(context_.now, &Logic::end_if_decided);
  } else if (field_.tick() < journal_.stored_horizon()) {
    duty.offer(clock_.due(field_.tick() + 1), &Logic::tick_on_time);
  }
  duty.offer(forfeits_at(), &Logic::forfeit);
}

std::optional<Time> Match::Logic::wake_at() const {
  const Duty duty = next_duty();
  return duty.perform == nullptr ? std::nullopt : std::optional(duty.at);
}

void Match::Logic::advance() {
  for (Duty duty = next_duty(); duty.perform != nullptr && duty.at <= context_.now; duty = next_duty()) {
    (this->*duty.perform)();
    if (duty.perform == &Logic::tick_on_time) return;
    settle();
  }
}

bool Match::Logic::has_enough_clients() const {
  const std::optional<std::size_t>& wanted = spec_.policy.wait_for_clients;
  return wanted ? audience_.size() >= *wanted : seats_.are_filled();
}

void Match::Logic::start() {
  started_at_ = clock_.read(context_.now);
  clock_.count_from(field_.tick(), context_.now);
  v1::MatchNote note;
  note.set_started(true);
  journal_.note(note);
  context_.inform("started");
}

std::optional<Time> Match::Logic::stalls_at() const {
  const std::optional<Time> since = journal_.waiting_since();
  return since ? std::optional(*since + bounded(context_.limits.stall_time)) : std::nullopt;
}

void Match::Logic::stall() {
  is_stalled_ = true;
  context_.warn(fmt::format("stalled on tick {}: the disk has kept it waiting for {} ms", field_.tick().count,
                            context_.limits.stall_time.count()));
}

std::optional<Time> Match::Logic::forfeits_at() const {
  const PlayTime patience = bounded(spec_.policy.abandon_after);
  if (patience <= PlayTime::zero() || !started_at_) return std::nullopt;
  const std::optional<PlayTime> since = seats_.longest_empty_since();
  if (!since) return std::nullopt;
  return clock_.when(std::max(*since, *started_at_) + patience);
}

}  // namespace phalanx::server
