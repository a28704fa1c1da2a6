#include "phalanx/server/match.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "match/logic.hpp"
#include "match/spec_note.hpp"
#include "phalanx/content/computer.hpp"
#include "phalanx/sim/diagnostics.hpp"

namespace phalanx::server {
namespace {

sim::Result<> check_spec(const MatchSpec& spec) {
  if (!is_valid_match_id(spec.id)) {
    return sim::Error{sim::quote(spec.id) +
                      " cannot name a match: use 1 to 64 letters, digits, '-', '_' and '.', and begin with a "
                      "letter or a digit"};
  }
  if (!std::isfinite(spec.policy.speed) || spec.policy.speed <= 0) {
    return sim::Error{"a match's speed must be a number above 0"};
  }
  return {};
}

/// A note that does not parse is left empty.
std::vector<v1::MatchNote> parse_notes(const proto::Recovery& recovery) {
  std::vector<v1::MatchNote> notes;
  for (const proto::RecordedNote& recorded : recovery.notes) {
    if (!notes.emplace_back().ParseFromString(recorded.bytes)) notes.back().Clear();
  }
  return notes;
}

MatchResult lost_match(std::span<const v1::MatchNote> notes, std::string cause) {
  MatchResult result{.reason = EndReason::cannot_resume, .message = std::move(cause)};
  if (notes.empty() || !notes.front().has_spec()) return result;
  const v1::SpecNote& spec = notes.front().spec();
  result.id = spec.id();
  result.fingerprint = spec.fingerprint();
  result.seed = spec.seed();
  result.rules_hash = sim::hash_bytes(spec.rules());
  return result;
}

/// Throws if the match cannot go on.
MatchSpec spec_to_resume(const proto::Recovery& recovery, std::span<const v1::MatchNote> notes,
                         const sim::Registry& registry) {
  if (!notes.empty() && notes.front().spec().is_streamed())
    throw std::runtime_error("it only streamed another recording");
  if (const std::optional<proto::Fault>& fault = recovery.fault) {
    using enum proto::FaultKind;
    if (fault->kind == other_format || fault->kind == other_revision || fault->kind == missing_components)
      throw NeedsOtherBuild(fault->message);
    throw std::runtime_error(fault->message);
  }
  if (notes.empty() || !notes.front().has_spec())
    throw std::runtime_error("it was not recorded by a server or a local battle");
  MatchSpec spec = spec_of(notes.front().spec());
  value_or_throw(check_spec(spec));
  if (!recovery.battle) read_rules_and_setup(notes.front().spec(), registry, spec.scenario);
  return spec;
}

}  // namespace

bool is_valid_match_id(std::string_view id) {
  constexpr std::size_t max_id_bytes = 64;
  const auto may_begin = [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9');
  };
  const auto may_follow = [&](char c) { return may_begin(c) || c == '-' || c == '_' || c == '.'; };
  return !id.empty() && id.size() <= max_id_bytes && may_begin(id.front()) &&
         std::ranges::all_of(id, may_follow);
}

sim::Result<Match> Match::create(MatchSpec spec, const Limits& limits, Time now) {
  if (const sim::Result<> checked = check_spec(spec); !checked) return checked.error();
  try {
    if (!spec.foregone) content::prepare_computers(spec.scenario);
    auto logic = std::make_unique<Logic>(std::move(spec), limits, now, nullptr);
    logic->create();
    return Match(std::move(logic));
  } catch (const std::exception& error) {
    return sim::Error{error.what()};
  }
}

Resumed Match::resume(proto::Source& recording, const sim::Registry& registry, const Limits& limits,
                      Time now) {
  std::vector<v1::MatchNote> notes;
  try {
    proto::Recovery recovery = proto::recover(recording, registry, limits.max_unjudged_commands);
    if (recovery.fault && recovery.fault->kind == proto::FaultKind::unreadable) {
      return {.error = sim::Error{recovery.fault->message}};
    }
    if (!recovery.fault && !recovery.header && recovery.notes.empty()) return {};
    notes = parse_notes(recovery);
    auto logic = std::make_unique<Logic>(spec_to_resume(recovery, notes, registry), limits, now, &recovery);
    logic->resume(recovery, std::span(notes).subspan(1));
    return {.match = Match(std::move(logic)), .sound_bytes = recovery.sound_bytes};
  } catch (const std::bad_alloc&) {
    return {.error = sim::Error{"there is not enough memory to resume it"}};
  } catch (const NeedsOtherBuild& error) {
    return {.lost = lost_match(notes, error.what()), .needs_other_build = true};
  } catch (const std::exception& error) {
    return {.lost = lost_match(notes, error.what())};
  }
}

Match::Match(std::unique_ptr<Logic> logic) : logic_(std::move(logic)) {}
Match::Match(Match&& other) noexcept = default;
Match& Match::operator=(Match&& other) noexcept = default;
Match::~Match() = default;

void Match::use_executor(const sim::Executor& executor) { logic_->use_executor(executor); }

void Match::join(ClientId client, Arrival arrival, Time now) {
  logic_->guarded(now, &Logic::join, client, std::move(arrival));
}

void Match::receive(ClientId client, std::string_view bytes, Time now) {
  logic_->guarded(now, &Logic::receive, client, bytes);
}

void Match::sent(ClientId client, std::size_t bytes, Time now) {
  logic_->guarded(now, &Logic::sent, client, bytes);
}

void Match::stored(std::size_t bytes, Time now) { logic_->guarded(now, &Logic::stored, bytes); }

void Match::deliver(const SnapshotJob& job, const sim::Result<Bytes>& snapshot, Time now) {
  logic_->guarded(now, &Logic::deliver, job, snapshot);
}

void Match::leave(ClientId client, Time now) { logic_->guarded(now, &Logic::leave, client); }
void Match::advance(Time now) { logic_->guarded(now, &Logic::advance); }
void Match::control(Control control, Time now) { logic_->guarded(now, &Logic::control, control); }
void Match::suspend(Time now) { logic_->guarded(now, &Logic::suspend); }
void Match::checkpoint() { logic_->checkpoint(); }

Outbox Match::take_outbox(Time now) { return logic_->take_outbox(now); }
std::optional<Time> Match::wake_at() const { return logic_->wake_at(); }
MatchView Match::view() const { return logic_->view(); }
bool Match::is_stored() const { return logic_->is_stored(); }
bool Match::is_done() const { return logic_->is_done(); }
bool Match::awaits_player() const { return logic_->awaits_player(); }

}  // namespace phalanx::server
