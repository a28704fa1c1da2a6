#include "match/logic.hpp"

#include <stdexcept>

#include "match/spec_note.hpp"
#include "match/words.hpp"

namespace phalanx::server {
namespace {

/// A group has to be read even if it is refused. This is several times what that costs for each member.
constexpr std::chrono::nanoseconds charge_per_member{200};

}  // namespace

Match::Logic::Logic(MatchSpec spec, const Limits& limits, Time now, proto::Recovery* recovery)
    : context_{limits, now},
      spec_(std::move(spec)),
      journal_(context_, recovery),
      simulation_(spec_, journal_, recovery) {
  const bool has_tick_zero = recovery != nullptr && recovery->header;
  if (spec_.scenario.deployment && !has_tick_zero) {
    deployment_.emplace(context_, journal_, lifecycle_, clients_, *spec_.scenario.deployment, simulation_);
  }
}

void Match::Logic::create() {
  v1::MatchNote note;
  *note.mutable_spec() = note_of(spec_);
  journal_.note(note);
  if (!deployment_) simulation_.record_tick_zero();
}

void Match::Logic::resume(proto::Recovery& recovery, std::span<const v1::MatchNote> notes) {
  std::optional<EndDecision> decided;
  for (const v1::MatchNote& note : notes) {
    const v1::EndNote& end = note.end();
    if (note.has_end()) decided = {from_wire(end.reason()), sim::Team{end.winner()}, end.message()};
    replay(note);
  }
  commands_.restore(std::move(recovery.seats));
  if (recovery.ending) desyncs_.close();
  if (const std::uint32_t last = recovery.header ? recovery.revision : spec_.revision; last != sim::revision)
    context_.inform(fill_in("upgraded from simulation revision {} to {}", last, sim::revision));
  lifecycle_.set_pause(Pause::reconnects, state() != State::waiting);
  seats_.on_restart();

  // Clients are shown nothing until this is stored, and with it whatever the last process left unsynced.
  journal_.note(make_note(&v1::MatchNote::set_resumed, true));
  if (!deployment_) simulation_.record_tick_zero();
  guarded(context_.now, [&](Logic& /*self*/) {
    run_to_horizon(recovery);
    if (decided) end_early(*decided);
    end_if_decided();
  });
}

void Match::Logic::replay(const v1::MatchNote& note) {
  switch (note.body_case()) {
    case v1::MatchNote::kSeatTaken: {
      Seat& seat = seats_[sim::SeatId{note.seat_taken()}];
      seat.has_had_player = seat.is_away_since_restart = true;
      break;
    }
    case v1::MatchNote::kSeatToken:
      seats_[sim::SeatId{note.seat_token().seat()}].token_id = note.seat_token().token_id();
      break;
    case v1::MatchNote::kStarted: lifecycle_.enter(deployment_ ? State::deploying : State::running); break;
    case v1::MatchNote::kPlacement:
      if (deployment_) deployment_->place(noted_seat(note.placement()), note.placement().placement());
      break;
    case v1::MatchNote::kPaused: lifecycle_.set_pause(Pause::backend, note.paused()); break;
    case v1::MatchNote::kConcession:
      seats_.concede(note.concession());
      if (deployment_) deployment_->make_ready(noted_seat(note.concession()));
      break;
    case v1::MatchNote::kDesyncReport: desyncs_.count(sim::SeatId{note.desync_report()}); break;
    case v1::MatchNote::kSaid:
    case v1::MatchNote::kEnd:
    case v1::MatchNote::kResumed: break;
    default: throw NeedsOtherBuild("it has a note that this build does not know");
  }
}

void Match::Logic::run_to_horizon(const proto::Recovery& recovery) {
  const sim::Tick recorded = tick();
  auto promise = recovery.promises.begin();
  // A match that had stopped has promises for the tick after its horizon, and they go on waiting.
  while (!recovery.ending && !deployment_ && !simulation_.has_played_out()) {
    for (; promise != recovery.promises.end() && promise->runs_on == tick() + 1; ++promise) {
      commands_.enqueue(promise->command, promise->origin);
    }
    if (tick() >= recovery.horizon) break;
    run_tick();
  }
  context_.inform(
      fill_in("resumed on tick {}, from a recording that had tick {}", tick().count, recorded.count));
}

void Match::Logic::join(ClientId id, Arrival arrival) {
  if (clients_.is_closed() || lifecycle_.has_pause(Pause::suspended)) {
    const bool is_over = clients_.is_closed() && state() == State::over;
    clients_.refuse(id,
                    is_over ? reject_finished_match(ending_.result(), arrival) : reject_suspended_match());
    return;
  }
  if (arrival.encoding.lockstep && !simulation_.allows_lockstep()) {
    clients_.refuse(id, reject(v1::REASON_SIMULATION_REVISION,
                               "the match began under another build; mirror mode works with any"));
    return;
  }
  const std::variant<ClientPlace, Rejection> choice = clients_.choose_place(arrival, simulation_);
  if (const auto* rejection = std::get_if<Rejection>(&choice)) {
    clients_.refuse(id, *rejection);
    return;
  }
  const ClientPlace place = std::get<ClientPlace>(choice);
  if (can_welcome_at(place.view).value_or(Time::max()) > context_.now) {
    clients_.postpone(id, std::move(arrival), place.view);
    return;
  }
  const std::uint64_t last_judged_sequence = arrival.last_judged_sequence;
  Client& client = clients_.admit(id, std::move(arrival), place);
  context_.inform(fill_in("{} joined on tick {} as {}, {}", client_name(id), tick().count,
                          seat_name(client.seat), client.encoding.lockstep ? "lockstep" : "mirror"));
  broadcast_.welcome(client, last_judged_sequence, deployment_ ? deployment_->frames_for(client) : nullptr);
  receive(id, {});
}

std::optional<Time> Match::Logic::can_welcome_at(sim::Team view) const {
  return deployment_ ? context_.now : broadcast_.can_welcome_at(view);
}

void Match::Logic::welcome_postponed() {
  for (auto& [id, arrival] : clients_.take_postponed()) join(id, std::move(arrival));
}

void Match::Logic::hear_those_waiting() {
  for (const ClientId id : clients_.take_waiting()) receive(id, {});
}

void Match::Logic::deliver(const SnapshotJob& job, const sim::Result<Bytes>& bytes) {
  job.live || job.past ? broadcast_.deliver(job, bytes) : snapshots_.deliver(job, bytes);
}

void Match::Logic::receive(ClientId id, std::string_view bytes) {
  if (lifecycle_.has_pause(Pause::suspended)) return;
  clients_.receive(id, bytes, std::bind_front(&Logic::on_message, this));
}

void Match::Logic::on_message(Client& client, const v1::ClientMessage& message) {
  const sim::Tick shown = broadcast_.shown_tick(client.view);
  const auto has_run = [&](std::int32_t at) { return !deployment_ && at >= 0 && at <= shown.count; };
  switch (message.body_case()) {
    case v1::ClientMessage::kCommand: on_command(client, message.command()); break;
    case v1::ClientMessage::kSay: chat_.on_say(client, message.say(), tick()); break;
    case v1::ClientMessage::kOptions:
      options_.on_request(client, sim::UnitId{message.options().unit()}, deployment_.has_value());
      break;
    case v1::ClientMessage::kPing:
      clients_.on_ping(client, message.ping(), std::max(shown, sim::Tick{}));
      break;
    case v1::ClientMessage::kSnapshot:
      snapshots_.request(client, {message.snapshot().tick()}, has_run(message.snapshot().tick()));
      break;
    case v1::ClientMessage::kPlacement:
      // After the deployment, the snapshot of tick 0 tells the client that it came too late.
      if (deployment_) deployment_->on_placement(client, message.placement());
      break;
    case v1::ClientMessage::kGoodbye: clients_.on_goodbye(client); break;
    case v1::ClientMessage::kSurrender:
      concede(client.seat, EndReason::surrender);
      end_if_decided();
      break;
    case v1::ClientMessage::kDesync:
      if (has_run(message.desync().tick())) desyncs_.take(client, message.desync());
      break;
    default:
      clients_.refuse(client.id,
                      reject(v1::REASON_MALFORMED, "a frame is no request that may follow a hello"));
  }
}

void Match::Logic::on_command(Client& client, const v1::CommandRequest& request) {
  // The end message tells the client that nothing more will run, so a later command needs no answer.
  if (lifecycle_.has_ended()) return;
  const bool is_playing = !deployment_ && !simulation_.is_over() && seats_.plays(client.seat);
  clients_.send(client, commands_.submit(client.seat, client.team, request, is_playing, tick() + 1));
  clients_.charge(client, charge_per_member * request.command().units_size());
}

void Match::Logic::stored(std::size_t bytes) {
  journal_.on_stored(bytes);
  clients_.release();
  if (lifecycle_.has_pause(Pause::disk)) lifecycle_.update_stall(tick());
}

void Match::Logic::control(Control control) {
  if (lifecycle_.has_ended() || lifecycle_.has_pause(Pause::suspended)) return;
  if (control == Control::end) {
    end_early({EndReason::ended_by_backend});
    return;
  }
  const bool pauses = control == Control::pause;
  if (!lifecycle_.set_pause(Pause::backend, pauses)) return;
  if (pauses) journal_.draw_horizon_back(tick());
  journal_.note(make_note(&v1::MatchNote::set_paused, pauses));
  context_.inform(pauses ? "paused" : "resumed");
}

void Match::Logic::suspend() {
  if (!lifecycle_.set_pause(Pause::suspended, true) || lifecycle_.has_ended()) return;
  checkpoint();
  if (!deployment_) broadcast_.flush_rate_groups();
  context_.inform("suspended on tick " + std::to_string(tick().count));
}

void Match::Logic::checkpoint() {
  if (deployment_) return;
  journal_.draw_horizon_back(tick());
  journal_.flush();
}

void Match::Logic::settle() {
  lifecycle_.update_clock(tick(), simulation_.has_fog());
  const Phase phase = lifecycle_.phase();
  if (broadcast_.announce(phase) && phase == Phase::deploying && deployment_) deployment_->send_to_all();
  if (!deployment_ && !lifecycle_.has_pause(Pause::suspended)) broadcast_.send_delayed();
  options_.answer_those_waiting();
  snapshots_.dispatch();
  desyncs_.dispatch();
  ending_.publish_result();
}

MatchView Match::Logic::view() const {
  return {.id = spec_.id,
          .scenario = spec_.scenario.name,
          .fingerprint = spec_.fingerprint,
          .rules_hash = simulation_.rules().hash,
          .seed = spec_.scenario.setup.seed,
          .phase = lifecycle_.stored_phase(),
          .tick = tick(),
          .units = simulation_.starting_units(),
          .seats = seats_.statuses(),
          .clients = clients_.views(tick()),
          .viewers = simulation_.viewers()};
}

void Match::Logic::start() {
  lifecycle_.enter(deployment_ ? State::deploying : State::running);
  journal_.note(make_note(&v1::MatchNote::set_started, true));
  context_.inform("started");
}

void Match::Logic::finish_deployment() {
  // The phase is removed first, so that if anything here throws, the ending records the battle as drafted.
  const std::optional<DeploymentPhase> deployment = std::exchange(deployment_, std::nullopt);
  if (!deployment) return;
  if (state() == State::deploying) lifecycle_.enter(State::running);
  simulation_.restart_from(deployment->applied_to(spec_.scenario));
  if (simulation_.record_tick_zero()) broadcast_.send_snapshot_to_all();
  context_.inform("deployed");
}

void Match::Logic::run_due_tick() {
  MetricCounts& counts = context_.outbox.counts;
  const std::int32_t dropped_before = simulation_.dropped_reactions();
  counts.lateness = context_.now - lifecycle_.clock().due(tick() + 1);
  counts.late = counts.lateness > lifecycle_.clock().length_of(1);
  hand_over_seats();
  run_tick();
  ++counts.ticks;
  counts.dropped_reactions += simulation_.dropped_reactions() - dropped_before;
  end_if_decided();
}

// Who is connected is not in the recording, so these commands are promised as a player's are. Their tick is
// then shown only once they are stored.
void Match::Logic::hand_over_seats() {
  for (const sim::Command& command : absences_.due_handovers()) {
    commands_.submit_own(command, tick() + 1);
    context_.inform(fill_in("the computer {} seat {} on tick {}",
                            command.kind == sim::CommandKind::stand_in ? "stands in for" : "hands back",
                            command.subject, tick().count + 1));
  }
}

void Match::Logic::run_tick(bool is_conceded) {
  std::vector<sim::Command> scripted = simulation_.next_scripted_commands();
  // Concessions that end the match need no tick, and a tick that has to run anyway goes without them.
  if (!is_conceded) seats_.add_concessions(scripted);
  const TickInput input = commands_.take_input(scripted);
  const TickContent content = simulation_.step(input);
  commands_.record_verdicts(tick(), input, content.report->verdicts);
  broadcast_.send_tick(content);
}

void Match::Logic::concede(sim::SeatId seat, EndReason reason) {
  if (!ending_.concede(seat, reason) || !deployment_) return;
  deployment_->make_ready(seat);
  deployment_->send_to_all();
}

void Match::Logic::end_if_decided() {
  if (lifecycle_.has_ended()) return;
  if (state() == State::running && simulation_.is_over()) {
    ending_.conclude({});
    broadcast_.send_end(lifecycle_.phase(), ending_.result());
  } else if (const std::optional<EndDecision> decision = ending_.early_decision()) {
    end_early(*decision);
  }
}

void Match::Logic::end_early(EndDecision decision) {
  ending_.note(decision);
  finish_deployment();
  if (simulation_.record_tick_zero()) broadcast_.send_snapshot_to_all();
  if (decision.reason != EndReason::broken_invariant) {
    // This tick lies past the horizon, but a restart that finds the note runs it too.
    if (commands_.has_waiting())
      run_tick(decision.reason == EndReason::surrender || decision.reason == EndReason::abandoned);
    // If that tick ended the battle, its outcome stands, unless it went to a team that has given up.
    const sim::Team winner = simulation_.outcome().winner;
    if (seats_.has_given_up(winner)) {
      decision = ending_.early_decision().value_or(decision);
    } else if (simulation_.is_over()) {
      decision = {};
    }
  }
  ending_.conclude(decision);
  broadcast_.send_end(lifecycle_.phase(), ending_.result());
}

void Match::Logic::end_after_error(const std::string& message) {
  std::string trouble = message;
  if (!lifecycle_.has_ended()) {
    try {
      end_early({.reason = EndReason::broken_invariant, .message = message});
      settle();
      return;
    } catch (const std::exception& error) {
      trouble = error.what();
    }
  }
  context_.warn("could not end in good order: " + trouble);
  if (!lifecycle_.has_ended())
    ending_.set_result({.reason = EndReason::broken_invariant, .message = message});
  clients_.close_all();
  ending_.publish_result();
}

}  // namespace phalanx::server
