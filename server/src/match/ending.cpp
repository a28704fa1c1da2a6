#include <fmt/format.h>

#include <algorithm>

#include "match/logic.hpp"
#include "phalanx/content/printable.hpp"
#include "phalanx/proto/convert.hpp"

namespace phalanx::server {

void Match::Logic::concede(sim::Team team, EndReason reason) {
  if (end_ || spec_.foregone || team == sim::Team::none) return;
  if (std::exchange(seats_[team].has_conceded, true)) return;
  concession_ = reason;
  if (muster_) muster_->make_ready(team);
  v1::MatchNote note;
  note.mutable_concession()->set_team(number(team));
  note.mutable_concession()->set_reason(to_wire(reason));
  journal_.note(note);
  context_.inform(seat_name(team) + (reason == EndReason::surrender ? " surrendered" : " has stayed away"));
  if (muster_) show_deployment();
}

void Match::Logic::give_up_waiting() {
  std::vector<std::int32_t> empty;
  for (const sim::Team team : seats_.teams()) {
    if (!seats_[team].client) empty.push_back(number(team));
  }
  end({.reason = EndReason::never_started,
       .message = empty.empty() ? "" : fmt::format("empty seats: {}", fmt::join(empty, ", "))});
}

void Match::Logic::forfeit() {
  const PlayTime too_long_ago = clock_.read(context_.now) - bounded(spec_.policy.abandon_after);
  for (const sim::Team team : seats_.empty_since(too_long_ago)) concede(team, EndReason::abandoned);
  end_if_decided();
}

bool Match::Logic::has_played_out() const {
  return field_.battle().is_over() || (spec_.foregone && field_.tick() >= spec_.foregone->tick);
}

void Match::Logic::end_if_decided() {
  if (end_) return;
  if (started_at_ && !muster_ && field_.battle().is_over()) {
    conclude({});
  } else if (started_at_ && spec_.foregone && has_played_out()) {
    end({spec_.foregone->reason, spec_.foregone->winner});
  } else if (concession_) {
    const std::vector<sim::Team> left = seats_.contenders(field_.battle().tables().units);
    if (left.size() <= 1) end({*concession_, left.empty() ? sim::Team::none : left.front()});
  }
}

void Match::Logic::end(Decision decision) {
  journal_.draw_horizon_back(field_.tick());
  v1::MatchNote note;
  note.mutable_end()->set_reason(to_wire(decision.reason));
  note.mutable_end()->set_winner(number(decision.winner));
  note.mutable_end()->set_message(proto::valid_utf8(decision.message));
  journal_.note(note);

  finish_deployment();
  record_tick_zero();
  if (decision.reason != EndReason::broken_invariant) {
    // This tick lies past the horizon, but a restart that finds the note runs it too.
    if (ledger_.has_waiting()) run_tick();
    if (field_.battle().is_over()) decision = {};
  }
  conclude(decision);
}

void Match::Logic::conclude(const Decision& decision) {
  const bool finished = decision.reason == EndReason::finished;
  const sim::Outcome outcome = finished ? field_.battle().outcome() : sim::Outcome{};
  const std::string_view reason = end_reason_names.at(sim::index(decision.reason));
  const MatchResult& result =
      result_.emplace(MatchResult{.id = spec_.id,
                                  .fingerprint = spec_.fingerprint,
                                  .reason = decision.reason,
                                  .message = decision.message,
                                  .winner = finished ? outcome.winner : decision.winner,
                                  .last_tick = field_.tick(),
                                  .hash = field_.hash(),
                                  .rules_hash = field_.rules().hash,
                                  .outcome = outcome,
                                  .units = field_.unit_results(spec_.references)});
  const Bytes end = pack(end_.emplace(end_of(result)));
  journal_.finish({outcome.ending, result.winner}, finished ? "" : reason);

  const std::string ended = fmt::format("ended on tick {}: {}", field_.tick().count, reason);
  if (decision.message.empty()) {
    context_.inform(ended);
  } else {
    context_.warn(ended + ": " + content::printable(decision.message));
  }
  broadcast_.cut_strides_short();
  audience_.for_each([&](Member& member) { skip_ahead(member); });
  announce_phase();
  audience_.for_each([&](Member& member) { audience_.send(member, end); });
}

void Match::Logic::break_down(const std::string& message) {
  std::string trouble = message;
  if (!end_) {
    try {
      end({.reason = EndReason::broken_invariant, .message = message});
      settle();
      return;
    } catch (const std::exception& error) {
      trouble = error.what();
    }
  }
  context_.warn("could not end in good order: " + content::printable(trouble));
  if (!end_) {
    end_ = end_of(result_.emplace(MatchResult{.id = spec_.id,
                                              .fingerprint = spec_.fingerprint,
                                              .reason = EndReason::broken_invariant,
                                              .message = message,
                                              .last_tick = field_.tick(),
                                              .hash = field_.hash()}));
  }
  audience_.close_all();
  is_closed_ = true;
  give_result();
}

void Match::Logic::give_result() {
  if (!result_ || !journal_.is_stored()) return;
  context_.outbox.result = std::exchange(result_, std::nullopt);
  lingering_since_ = context_.now;
}

std::optional<Time> Match::Logic::closes_at() const {
  // What is held is let out first, unless the disk would keep the clients from their next server.
  if (is_suspended_) return journal_.is_stored() || is_stalled_ ? std::optional(context_.now) : std::nullopt;
  if (!lingering_since_) return std::nullopt;
  const Time latest = *lingering_since_ + bounded(context_.limits.linger_time);
  if (audience_.size() > 0 || is_gathering_) return latest;
  const std::optional<Time> cut_off_at = seats_.last_cut_off_at();
  return cut_off_at ? std::min(latest, *cut_off_at + bounded(context_.limits.return_time)) : context_.now;
}

void Match::Logic::close() {
  audience_.close_all(is_suspended_ ? pack(suspended_refusal()) : nullptr);
  is_closed_ = true;
}

}  // namespace phalanx::server
