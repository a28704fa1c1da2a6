#include "match/logic.hpp"

#include "match/spec_note.hpp"

namespace phalanx::server {
namespace {

sim::Battle battle_to_play(const content::Scenario& scenario, proto::Recovery* recovery) {
  if (recovery != nullptr && recovery->battle) return *std::move(recovery->battle);
  return {scenario.rules, scenario.setup};
}

}  // namespace

Match::Logic::Logic(MatchSpec spec, const Limits& limits, Time now, proto::Recovery* recovery)
    : context_{limits, now},
      spec_(std::move(spec)),
      journal_(context_, recovery),
      field_(battle_to_play(spec_.scenario, recovery)),
      audience_(context_, journal_),
      seats_(field_.battle()),
      ledger_(context_.limits, spec_.scenario.player_commands),
      snapshots_(context_, journal_),
      desyncs_(context_, journal_, seats_.size()),
      clock_(field_.rules().catalog.tick_rate * spec_.policy.speed, now) {
  const bool has_tick_zero = recovery != nullptr && recovery->header;
  if (spec_.scenario.deployment && !has_tick_zero) {
    muster_.emplace(*spec_.scenario.deployment, field_.battle(), limits.max_placements);
  }
}

void Match::Logic::create() {
  v1::MatchNote note;
  *note.mutable_spec() = note_of(spec_);
  journal_.note(note);
  if (!muster_) record_tick_zero();
}

void Match::Logic::settle() {
  see_off_departures();
  keep_time();
  announce_phase();
  snapshots_.dispatch();
  desyncs_.dispatch();
  give_result();
}

void Match::Logic::keep_time() {
  if (is_paused_ || is_stalled_ || is_gathering_ || is_suspended_ || end_) {
    clock_.stop(context_.now);
  } else if (!clock_.is_running()) {
    clock_.go_on(context_.now);
    clock_.count_from(field_.tick(), context_.now);
  }
  if (is_ticking()) journal_.keep_horizon_ahead(field_.tick(), clock_.horizon_lead_ticks());
}

Phase Match::Logic::phase(bool is_over) const {
  if (is_stalled_) return Phase::stalled;
  if (is_over) return Phase::over;
  if (is_paused_) return Phase::paused;
  if (!started_at_ || is_gathering_) return Phase::waiting;
  return muster_ ? Phase::deploying : Phase::running;
}

void Match::Logic::announce_phase() {
  const Phase present = phase(end_.has_value());
  if (std::exchange(announced_, present) == present) return;
  broadcast_.cut_strides_short();
  const Bytes bytes = pack(present);
  audience_.for_each([&](Member& member) {
    if (present == Phase::stalled) {
      audience_.send_ahead(member, bytes);
    } else {
      audience_.send(member, bytes);
    }
  });
  if (present == Phase::deploying) show_deployment();
}

Bytes Match::Logic::pack_for(const Member& member, const v1::ServerMessage& message) const {
  return pack(message, member.encoding.zstd, context_.limits.max_server_frame_bytes);
}

void Match::Logic::stored(std::size_t bytes) {
  journal_.on_stored(bytes);
  audience_.release();
  if (is_stalled_ && stalls_at().value_or(Time::max()) > context_.now) {
    is_stalled_ = false;
    context_.inform("goes on: the disk has caught up");
  }
}

void Match::Logic::control(Control control) {
  if (end_ || is_suspended_) return;
  if (control == Control::end) {
    end({EndReason::ended_by_backend});
    return;
  }
  const bool pauses = control == Control::pause;
  if (std::exchange(is_paused_, pauses) == pauses) return;
  if (pauses) journal_.draw_horizon_back(field_.tick());
  v1::MatchNote note;
  note.set_paused(pauses);
  journal_.note(note);
  context_.inform(pauses ? "paused" : "resumed");
}

void Match::Logic::suspend() {
  if (std::exchange(is_suspended_, true) || end_) return;
  if (!muster_) {
    journal_.draw_horizon_back(field_.tick());
    journal_.flush();
    broadcast_.cut_strides_short();
  }
  context_.inform("suspended on tick " + std::to_string(field_.tick().count));
}

MatchView Match::Logic::view() const {
  MatchView view{.id = spec_.id,
                 .scenario = spec_.scenario.name,
                 .fingerprint = spec_.fingerprint,
                 .rules_hash = field_.rules().hash,
                 .phase = phase(lingering_since_.has_value()),
                 .tick = field_.tick(),
                 .units = field_.starting_units(),
                 .seats = seats_.teams()};
  audience_.for_each([&](const Member& member) {
    view.clients.push_back(
        {.id = member.id,
         .team = member.team,
         .lockstep = member.encoding.lockstep,
         .lag_ticks = member.lag_ticks,
         .round_trip = member.round_trip,
         .queued_bytes = member.queue.unsent_bytes(),
         .silence = std::chrono::floor<std::chrono::milliseconds>(context_.now - member.heard_at)});
  });
  return view;
}

bool Match::Logic::is_done() const { return is_closed_ && journal_.is_stored() && !result_; }

}  // namespace phalanx::server
