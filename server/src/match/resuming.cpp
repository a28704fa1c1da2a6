#include <fmt/format.h>

#include <stdexcept>

#include "match/logic.hpp"

namespace phalanx::server {

void Match::Logic::restore(proto::Recovery& recovery, std::span<const v1::MatchNote> notes) {
  for (const v1::MatchNote& note : notes) replay(note);
  ledger_.restore(std::move(recovery.seats));
  if (recovery.ending) desyncs_.close();
  is_gathering_ = started_at_.has_value();
  // Any seat may have lost a player to the restart, even one whose taking was never stored.
  for (const sim::Team team : seats_.teams()) seats_[team].cut_off_at = context_.now;

  // Clients are shown nothing until this is stored, and with it whatever the last process left unsynced.
  v1::MatchNote note;
  note.set_resumed(true);
  journal_.note(note);
  if (!muster_) record_tick_zero();
}

void Match::Logic::replay(const v1::MatchNote& note) {
  switch (note.body_case()) {
    case v1::MatchNote::kSeatTaken: {
      Seat& seat = seats_[sim::Team{note.seat_taken()}];
      seat.has_had_player = seat.is_missed = true;
      break;
    }
    case v1::MatchNote::kStarted: started_at_ = PlayTime::zero(); break;
    case v1::MatchNote::kPlacement:
      if (muster_) muster_->place(sim::Team{note.placement().team()}, note.placement().placement());
      break;
    case v1::MatchNote::kPaused: is_paused_ = note.paused(); break;
    case v1::MatchNote::kConcession: {
      const sim::Team team{note.concession().team()};
      seats_[team].has_conceded = true;
      seats_[team].is_missed = false;
      concession_ = from_wire(note.concession().reason());
      if (muster_) muster_->make_ready(team);
      break;
    }
    case v1::MatchNote::kDesyncReport: desyncs_.count(sim::Team{note.desync_report()}); break;
    case v1::MatchNote::kEnd:
      noted_decision_ = {from_wire(note.end().reason()), sim::Team{note.end().winner()},
                         note.end().message()};
      break;
    case v1::MatchNote::kResumed: break;
    default: throw std::runtime_error("it has a note that this build does not know");
  }
}

void Match::Logic::run_to_horizon(const proto::Recovery& recovery) {
  const sim::Tick recorded = field_.tick();
  auto promise = recovery.promises.begin();
  // A match that had stopped has promises for the tick after its horizon, and they go on waiting.
  while (!recovery.ending && !muster_ && !has_played_out()) {
    for (; promise != recovery.promises.end() && promise->runs_on == field_.tick() + 1; ++promise) {
      ledger_.accept(promise->command, promise->origin);
    }
    if (field_.tick() >= recovery.horizon) break;
    run_tick();
  }
  context_.inform(fmt::format("resumed on tick {}, from a recording that had tick {}", field_.tick().count,
                              recorded.count));
  if (noted_decision_) {
    end(*noted_decision_);
  } else {
    end_if_decided();
  }
}

std::optional<Time> Match::Logic::gathered_at() const {
  if (!is_gathering_) return std::nullopt;
  if (!gathering_since_ || (has_enough_clients() && !seats_.is_anyone_missed())) return context_.now;
  return *gathering_since_ + bounded(end_ ? context_.limits.return_time : context_.limits.resume_wait);
}

void Match::Logic::gather() {
  if (gathering_since_) is_gathering_ = false;
  gathering_since_ = context_.now;
}

}  // namespace phalanx::server
