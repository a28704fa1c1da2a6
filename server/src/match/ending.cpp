#include "match/ending.hpp"

#include <algorithm>

#include "match/words.hpp"
#include "phalanx/proto/convert.hpp"

namespace phalanx::server {

bool MatchEnding::concede(sim::SeatId seat, EndReason reason) {
  if (lifecycle_->has_ended() || simulation_->spec().foregone || !seats_->plays(seat)) return false;
  if (simulation_->is_over()) return false;
  v1::MatchNote note;
  note_seat(*note.mutable_concession(), seat, (*seats_)[seat].team);
  note.mutable_concession()->set_reason(to_wire(reason));
  note.mutable_concession()->set_tick(simulation_->tick().count + 1);
  seats_->concede(note.concession());
  journal_->note(note);
  context_->inform(seat_name(seat) + (reason == EndReason::surrender ? " surrendered" : " has stayed away"));
  return true;
}

std::optional<EndDecision> MatchEnding::early_decision() const {
  const std::optional<Foregone>& recorded = simulation_->spec().foregone;
  if (recorded && lifecycle_->state() != Lifecycle::State::waiting && simulation_->has_played_out()) {
    return EndDecision{recorded->reason, recorded->winner};
  }
  const std::optional<EndReason> reason = seats_->last_concession();
  if (!reason) return std::nullopt;
  const bool has_humans = std::ranges::any_of(seats_->all(), &Seat::is_in_play);
  const auto has_given_up = [&](sim::Cell team) { return seats_->has_given_up(sim::Team{team}); };
  if (has_humans && std::ranges::none_of(simulation_->column("teams", "id"), has_given_up))
    return std::nullopt;
  const std::vector<sim::Team> left = seats_->contenders();
  if (left.size() <= 1) return EndDecision{*reason, left.empty() ? sim::Team::none : left.front()};
  if (has_humans) return std::nullopt;
  return EndDecision{*reason, computers_winner(left)};
}

sim::Team MatchEnding::computers_winner(std::vector<sim::Team> contenders) const {
  for (const Seat& seat : seats_->all()) {
    if (!seat.is_computer) std::erase(contenders, seat.team);
  }
  return contenders.size() == 1 ? contenders.front() : sim::Team::none;
}

EndDecision MatchEnding::never_started() const {
  std::vector<std::int32_t> empty;
  for (const Seat& seat : seats_->all()) {
    if (!seat.client && !seat.is_computer) empty.push_back(number(seat.id));
  }
  return {.reason = EndReason::never_started,
          .message = empty.empty() ? "" : fill_in("empty seats: {}", joined(empty, ", "))};
}

void MatchEnding::note(const EndDecision& decision) {
  journal_->draw_horizon_back(simulation_->tick());
  v1::MatchNote note;
  note.mutable_end()->set_reason(to_wire(decision.reason));
  note.mutable_end()->set_winner(number(decision.winner));
  note.mutable_end()->set_message(proto::valid_utf8(decision.message));
  journal_->note(note);
}

void MatchEnding::conclude(const EndDecision& decision) {
  const bool finished = decision.reason == EndReason::finished;
  const sim::Outcome outcome = finished ? simulation_->outcome() : sim::Outcome{};
  const std::string_view reason = end_reason_names.at(sim::index(decision.reason));
  set_result({.reason = decision.reason,
              .message = decision.message,
              .winner = finished ? outcome.winner : decision.winner,
              .rules_hash = simulation_->rules().hash,
              .outcome = outcome,
              .units = simulation_->unit_results(),
              .forgotten = simulation_->forgotten_units()});
  for (const sim::Team team : simulation_->viewers())
    result_.view_hashes[team] = simulation_->view_of(team).hash();
  journal_->finish({outcome.ending, result_.winner}, finished ? "" : reason);

  const std::string ended = fill_in("ended on tick {}: {}", result_.last_tick.count, reason);
  if (decision.message.empty()) {
    context_->inform(ended);
  } else {
    context_->warn(ended + ": " + decision.message);
  }
}

void MatchEnding::set_result(MatchResult result) {
  result_ = std::move(result);
  result_.id = simulation_->spec().id;
  result_.fingerprint = simulation_->spec().fingerprint;
  result_.seed = simulation_->spec().scenario.setup.seed;
  result_.seats = seats_->statuses();
  result_.last_tick = simulation_->tick();
  result_.hash = simulation_->hash();
  lifecycle_->enter(Lifecycle::State::ending);
}

void MatchEnding::publish_result() {
  if (lifecycle_->state() != Lifecycle::State::ending || !journal_->is_stored()) return;
  std::vector<UnitResult> units = std::exchange(result_.units, {});
  context_->outbox.result.emplace(result_).units = std::move(units);
  published_at_ = context_->now;
  lifecycle_->enter(Lifecycle::State::over);
}

std::optional<Time> MatchEnding::lingers_until(bool has_clients) const {
  if (lifecycle_->state() != Lifecycle::State::over) return std::nullopt;
  const Time latest = published_at_ + clamp_wait(context_->limits.linger_time);
  if (has_clients || lifecycle_->has_pause(Lifecycle::Pause::reconnects)) return latest;
  const std::optional<Time> lost_at = seats_->last_disconnected_at();
  return lost_at ? std::min(latest, *lost_at + clamp_wait(context_->limits.return_time)) : context_->now;
}

}  // namespace phalanx::server
