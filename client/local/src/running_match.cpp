#include "running_match.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "phalanx/proto/seal.hpp"

namespace phalanx::client {
namespace {

/// Nobody else is waiting, so a game that was in the background does not catch up.
constexpr std::chrono::milliseconds longest_frame{250};
/// One frame may be minutes on the match's clock, and neither side can go missing.
constexpr std::chrono::years endless_patience{1};

}  // namespace

server::Limits RunningMatch::limits() { return {.idle_time = endless_patience}; }

RunningMatch::RunningMatch(server::Match match, std::string recording, Options options, bool is_replay)
    : match_(std::move(match)),
      recording_(std::move(recording)),
      options_{.spectate = options.seat == sim::SeatId::none,
               .timing = {.silence = endless_patience},
               .events = options.events,
               .zstd = false,
               .registry = std::move(options.registry),
               .faults = std::move(options.faults),
               .seat = options.seat,
               .view = options.seat == sim::SeatId::none ? options.view : sim::Team::none},
      is_replay_(is_replay) {}

// The match moves only when the session has told all that it has. So the two are always on the same tick, and
// a game that stops asking leaves no backlog.
std::optional<Notice> RunningMatch::next(Session& session, Time now) {
  allow_time_until(now);
  while (true) {
    if (std::optional<Notice> notice = session.next(clock_)) return notice;
    if (session.status().finished) return std::nullopt;
    if (exchange(session)) continue;
    if (const Time due = match_.wake_at().value_or(Time::max()); due <= allowed_) {
      clock_ = std::max(clock_, due);
      match_.advance(clock_);
    } else if (std::exchange(clock_, allowed_) == allowed_) {
      return std::nullopt;
    }
  }
}

// What the last poll left unused is dropped, so a speed that the machine cannot keep builds up no debt.
void RunningMatch::allow_time_until(Time now) {
  const std::optional<Time> before = std::exchange(polled_at_, now);
  if (!before || *before == now) return;
  const auto frame = std::clamp<Time::duration>(now - *before, {}, longest_frame);
  allowed_ = clock_ + std::chrono::round<Time::duration>(frame * (is_paused_ ? 1 : speed_));
}

bool RunningMatch::exchange(Session& session) {
  const bool has_heard = hear(session);
  return obey(match_.take_outbox(), session) || has_heard;
}

bool RunningMatch::hear(Session& session) {
  const std::string bytes = session.take_output();
  if (!bytes.empty()) greeter_ ? greet(bytes, session) : match_.receive(client_, bytes, clock_);
  const Request request = session.take_request();
  if (request == Request::none) return !bytes.empty();
  match_.leave(client_, clock_);
  if (request == Request::connect) {
    client_ = server::ClientId{static_cast<std::uint64_t>(client_) + 1};
    greeter_.emplace(limits(), clock_);
    session.connected();
  }
  return true;
}

void RunningMatch::greet(std::string_view bytes, Session& session) {
  if (!greeter_) return;
  server::Greeter::Answer answer = greeter_->receive(bytes, clock_);
  if (std::holds_alternative<server::Greeter::Waiting>(answer)) return;
  greeter_.reset();
  if (const auto* rejection = std::get_if<server::Rejection>(&answer)) {
    session.receive(*rejection->bytes);
  } else {
    match_.join(client_, std::get<server::Arrival>(std::move(answer)), clock_);
  }
}

bool RunningMatch::obey(const server::Outbox& outbox, Session& session) {
  recording_ += outbox.journal;
  if (!outbox.journal.empty()) match_.stored(outbox.journal.size(), clock_);
  for (const server::Send& send : outbox.sends) {
    if (send.client != client_) continue;
    session.receive(*send.bytes);
    match_.sent(client_, send.bytes->size(), clock_);
  }
  if (std::ranges::count(outbox.closes, client_) > 0) session.disconnect("the match closed the connection");
  for (const server::SnapshotJob& job : outbox.jobs) {
    proto::MemorySource source(recording_);
    match_.deliver(job, server::rebuild_snapshot(job, source), clock_);
  }
  return !outbox.journal.empty() || !outbox.sends.empty() || !outbox.closes.empty() || !outbox.jobs.empty();
}

void RunningMatch::set_paused(bool is_paused) {
  is_paused_ = is_paused;
  match_.control(is_paused ? server::Control::pause : server::Control::resume, clock_);
}

sim::Result<> RunningMatch::set_speed(double speed) {
  if (std::isnan(speed) || speed < min_speed || speed > max_speed)
    return sim::Error{"a speed is from 0.01 to 1000"};
  speed_ = speed;
  return {};
}

sim::Result<std::string> RunningMatch::save(Session& session) {
  if (is_replay_) return sim::Error{"a recording that is being played cannot be saved"};
  while (exchange(session)) continue;
  match_.checkpoint();
  const server::Outbox outbox = match_.take_outbox();
  std::string saved = proto::sealed(recording_ + outbox.journal, match_.view().tick);
  obey(outbox, session);
  return saved;
}

}  // namespace phalanx::client
