#include <algorithm>
#include <array>

#include "phalanx/proto/convert.hpp"
#include "phalanx/proto/convert_options.hpp"
#include "session_core.hpp"
#include "wire_messages.hpp"

namespace phalanx::client {
namespace {

/// Numbering on from here cannot wrap around.
constexpr std::uint64_t max_sequence = std::uint64_t{1} << 63U;

/// A token gets no better, whatever the server says.
constexpr std::array final_reasons{v1::REASON_TOKEN_MISSING, v1::REASON_TOKEN_INVALID,
                                   v1::REASON_TOKEN_EXPIRED, v1::REASON_TOKEN_OTHER_MATCH,
                                   v1::REASON_TOKEN_OTHER_SEAT};

}  // namespace

sim::Result<> Session::Core::handle(const v1::ServerMessage& message) {
  if (message.body_case() == v1::ServerMessage::BODY_NOT_SET) return {};
  if (message.has_refusal()) return on_refusal(message.refusal());
  if (message.has_welcome()) return on_welcome(message.welcome());
  // Word of a stalled disk may overtake a welcome that waits for it.
  if (stage_ == Stage::greeting && !message.has_standing()) return sim::Error{"no welcome came first"};
  if (message.has_end()) return on_end(message.end());
  if (message.has_pong()) {
    on_pong(message.pong());
  } else if (message.has_standing()) {
    on_standing(message.standing());
  } else if (message.has_said()) {
    notices_.emplace_back(notice_of(message.said()));
  } else if (message.has_options() && !tracker_.is_resyncing()) {
    on_options(message.options());
  } else if (message.has_deployment()) {
    on_deployment(message.deployment());
  } else if (!follows_ticks()) {
    if (message.has_snapshot()) return on_first_snapshot(message.snapshot());
    return sim::Error{"the match went on before the first snapshot"};
  } else if (message.has_acknowledgement()) {
    commands_.on_acknowledgement(message.acknowledgement(), tracker_.tick());
  } else if (message.has_snapshot() && !message.snapshot().skipped_ahead()) {
    return tracker_.on_requested_snapshot(message.snapshot());
  } else if (tracker_.is_resyncing()) {
    return inbox_.hold(message);
  } else {
    return message.has_tick() ? on_tick(message.tick()) : on_skip(message.snapshot());
  }
  return {};
}

sim::Result<> Session::Core::on_welcome(const v1::Welcome& welcome) {
  if (stage_ != Stage::greeting) return sim::Error{"a second welcome came"};
  if (welcome.last_sequence() > max_sequence) return sim::Error{"no seat has sent so many commands"};
  const sim::Team team{welcome.team()};
  const bool turns_to_mirror = std::exchange(options_.mode, asked_mode_) != asked_mode_;
  status_.mode = asked_mode_;
  status_.mirror_reason = mirror_reason_;
  if (!tracker_.rules_hash()) {
    if (const auto loaded = tracker_.load_rules(welcome, options_); !loaded) return loaded.error();
    // Later hellos ask for this very seat, whatever the first left open.
    options_.match = status_.match = welcome.match();
    options_.team = status_.team = team;
    options_.seat = sim::SeatId{welcome.seat()};
    status_.seat = seat_of(welcome);
    status_.view = sim::Team{welcome.view()};
    options_.spectate = team == sim::Team::none;
  } else if (welcome.rules_hash() != tracker_.rules_hash() || welcome.match() != status_.match ||
             team != status_.team || seat_of(welcome) != status_.seat ||
             welcome.view() != number(status_.view)) {
    fail_on_history("it has another match, seat or rules");
    return {};
  } else {
    if (turns_to_mirror) tracker_.turn_to_mirror(options_);
    if (const auto taken = tracker_.take_schema(welcome); !taken) return taken.error();
  }
  stage_ = Stage::welcomed;
  status_.max_commands_per_tick = welcome.max_commands_per_tick();
  status_.delay_ticks = welcome.delay_ticks();
  status_.max_say_bytes = welcome.max_say_bytes();
  status_.max_group_units = welcome.max_group_units();
  welcomed_seats_ = seats_of(welcome);
  meta_ = proto::read_meta_table(welcome.meta());
  has_facts_ = welcome.has_facts();
  facts_ = has_facts_ ? proto::from_proto(welcome.facts(), tracker_.catalog())
                      : sim::Facts{.player_commands = ~0U};
  connection_.allow_retries();
  connection_.welcomed(welcome);
  commands_.on_welcome(welcome);
  placements_.on_welcome();
  return {};
}

sim::Result<> Session::Core::on_refusal(const v1::Refusal& refusal) {
  connection_.allow_retries();
  if (refusal.reason() == v1::REASON_MATCH_OVER && refusal.has_end()) {
    const auto ended = notice_of(refusal.end());
    if (!ended) return ended.error();
    // A match that could not be resumed has no last state to speak of, and under fog its hash is not told.
    const bool has_state = refusal.end().reason() != v1::END_REASON_CANNOT_RESUME && !tracker_.catalog().fog;
    if (!has_state || keeps_history(ended->tick, ended->hash)) finish(*ended);
    return {};
  }
  Failed failed{Failed::Kind::refused, name_of(refusal.reason()), refusal.message()};
  const bool is_other_revision = refusal.reason() == v1::REASON_SIMULATION_REVISION;
  const bool takes_mirrors = is_other_revision || refusal.reason() == v1::REASON_FOG_NEEDS_MIRROR;
  if (takes_mirrors && asked_mode_ == Mode::lockstep && options_.mirror_fallback) {
    mirror_reason_ = failed.reason;
    asked_mode_ = Mode::mirror;
    await_attempt(connection_.redial(failed));
  } else if (refusal.try_again() && std::ranges::count(final_reasons, refusal.reason()) == 0) {
    reconnect_after(failed, {.redirect = refusal.reason() == v1::REASON_SUSPENDED ? refusal.address() : ""});
  } else if (is_other_revision || refusal.reason() == v1::REASON_UNKNOWN_MATCH) {
    reconnect_after(failed, {.rules_out_server = true});
  } else {
    fail(std::move(failed));
  }
  return {};
}

void Session::Core::on_deployment(const v1::Deployment& deployment) {
  // The answer to a placement may cross the snapshot of tick 0.
  if (follows_ticks()) return;
  if (status_.joined) {
    fail_on_history("it is deploying again");
    return;
  }
  if (std::exchange(stage_, Stage::deploying) == Stage::welcomed) go_online();
  notices_.emplace_back(placements_.on_deployment(deployment, status_));
}

sim::Result<> Session::Core::on_first_snapshot(const v1::Snapshot& snapshot) {
  if (!keeps_history({snapshot.tick()}, snapshot.hash())) return {};
  if (const auto jumped = tracker_.jump(snapshot); !jumped) return jumped.error();
  if (std::exchange(stage_, Stage::playing) == Stage::welcomed) go_online();
  if (!std::exchange(status_.joined, true)) {
    status_.joined_at_tick = tracker_.tick();
    placements_.clear();
    notices_.emplace_back(Joined{});
  }
  commands_.on_joined(tracker_.tick());
  tracker_.check_jump();
  return {};
}

sim::Result<> Session::Core::on_skip(const v1::Snapshot& snapshot) {
  const sim::Tick from = tracker_.tick();
  if (snapshot.tick() < from.count) return sim::Error{"a snapshot skips ahead to an earlier tick"};
  if (!keeps_history({snapshot.tick()}, snapshot.hash())) return {};
  if (const auto jumped = tracker_.jump(snapshot); !jumped) return jumped.error();
  notices_.emplace_back(SkippedAhead{from, tracker_.tick()});
  commands_.on_skip(snapshot, tracker_.tick());
  tracker_.check_jump();
  return {};
}

sim::Result<> Session::Core::on_tick(const v1::Tick& tick) {
  if (!keeps_history(tracker_.tick_after(tick), tick.hash())) return {};
  auto events = tracker_.step(tick);
  if (!events) return events.error();
  connection_.end_outage();
  commands_.on_tick(tick, tracker_.tick());
  tracker_.check_step(*std::move(events));
  return {};
}

// The end takes effect once the ticks before it have been worked through, and their desyncs explained.
sim::Result<> Session::Core::on_end(const v1::End& end) {
  const auto ended = notice_of(end);
  if (!ended) return ended.error();
  end_ = *ended;
  if (!follows_ticks()) return reach_end(*ended);
  stage_ = Stage::ending;
  return {};
}

sim::Result<> Session::Core::reach_end(const Ended& ended) {
  if (!tracker_.is_at(ended.tick, ended.hash) && ended.reason == name_of(v1::END_REASON_FINISHED)) {
    return sim::Error{"the match ended on another tick or hash than was last sent"};
  }
  say_goodbye();
  finish(ended);
  return {};
}

void Session::Core::on_options(const v1::UnitOptions& message) {
  UnitOptions options = proto::from_proto(message);
  // A game looks these up in its own lists.
  std::erase_if(options.abilities, [&](const sim::ActionOptions& cast) {
    return number(cast.ability) < 0 || index(cast.ability) >= tracker_.catalog().abilities.size();
  });
  notices_.emplace_back(std::move(options));
}

void Session::Core::on_pong(const v1::Pong& pong) {
  if (const auto round_trip = connection_.on_pong(pong)) status_.round_trip = round_trip;
  if (status_.link == Link::online) connection_.end_outage();
}

void Session::Core::on_standing(const v1::Standing& standing) {
  if (standing.phase() < v1::PHASE_WAITING || standing.phase() > v1::PHASE_OVER) return;
  const auto phase = static_cast<Phase>(standing.phase() - v1::PHASE_WAITING);
  if (std::exchange(status_.phase, phase) != phase) notices_.emplace_back(PhaseChanged{phase});
}

void Session::Core::go_online() {
  status_.link = Link::online;
  if (!has_been_online()) {
    connection_.end_outage();
    return;
  }
  ++status_.reconnects;
  notices_.emplace_back(Rejoined{tracker_.tick()});
}

bool Session::Core::keeps_history(sim::Tick tick, std::uint64_t hash) {
  if (!tracker_.contradicts(tick, hash)) return true;
  fail_on_history("it gives tick " + std::to_string(tick.count) + " another hash than before");
  return false;
}

void Session::Core::fail_on_history(const std::string& change) {
  fail({Failed::Kind::history_changed, "history_changed", "the server has changed history: " + change});
}

}  // namespace phalanx::client
