#include "phalanx/server/greeter.hpp"

#include <algorithm>
#include <utility>

#include "match/messages.hpp"
#include "match/words.hpp"
#include "phalanx/proto/convert.hpp"
#include "phalanx/sim/diagnostics.hpp"

namespace phalanx::server {
namespace {

constexpr std::size_t max_build_bytes = 128;
/// Each rate in use costs a match a copy of its state.
constexpr std::uint32_t max_every_ticks = 10;

Greeter::Answer answer_hello(const v1::Hello& hello, proto::FrameReader frames) {
  if (hello.protocol_version() != v1::PROTOCOL_VERSION) {
    return reject(v1::REASON_PROTOCOL_VERSION, fill_in("the client speaks protocol {}, the server {}",
                                                       hello.protocol_version(), int{v1::PROTOCOL_VERSION}));
  }
  if (hello.hash_scheme() != sim::hash_scheme) {
    return reject(v1::REASON_HASH_SCHEME, fill_in("the client hashes by {}, the server by '{}'",
                                                  sim::quote(hello.hash_scheme()), sim::hash_scheme));
  }
  const bool lockstep = hello.mode() == v1::MODE_LOCKSTEP;
  if (!lockstep && hello.mode() != v1::MODE_MIRROR) {
    return reject(v1::REASON_MALFORMED, "the hello's mode is neither mirror nor lockstep");
  }
  if (lockstep && hello.revision() != sim::revision) {
    return reject(
        v1::REASON_SIMULATION_REVISION,
        fill_in("the client's simulation is revision {}, the server's {}; mirror mode works with any",
                hello.revision(), sim::revision));
  }
  return Arrival{
      .match = hello.match(),
      .rejoins = hello.rejoins(),
      .spectates = hello.has_spectator(),
      .team = hello.has_team() ? std::optional(sim::Team{hello.team()}) : std::nullopt,
      .seat = hello.has_seat_number() ? std::optional(sim::SeatId{hello.seat_number()}) : std::nullopt,
      .view = sim::Team{hello.spectator().view()},
      .encoding = {lockstep, hello.events() && !lockstep, hello.zstd(),
                   lockstep
                       ? 1
                       : static_cast<std::int32_t>(std::clamp(hello.every_ticks(), 1U, max_every_ticks))},
      .game_code = {hello.game_code().begin(), hello.game_code().end()},
      .token = hello.token(),
      .client_id = hello.client_id(),
      .last_judged_sequence = hello.last_judged_sequence(),
      .build = proto::valid_utf8(std::string_view(hello.build()).substr(0, max_build_bytes)),
      .frames = std::move(frames)};
}

}  // namespace

Greeter::Greeter(const Limits& limits, Time now)
    : frames_(std::min(limits.max_client_frame_bytes, max_hello_bytes)),
      max_later_frame_bytes_(limits.max_client_frame_bytes),
      deadline_(now + limits.handshake_time) {}

Greeter::Answer Greeter::receive(std::string_view bytes, Time now) {
  frames_.feed(bytes);
  const auto frame = frames_.next();
  if (!frame) return reject(v1::REASON_BAD_FRAME, frame.error().message);
  const std::optional<std::string_view>& payload = *frame;
  if (!payload) {
    if (now < deadline_) return Waiting{};
    return reject(v1::REASON_HANDSHAKE_TIMEOUT, "no hello came in time");
  }
  v1::ClientMessage message;
  if (!message.ParseFromArray(payload->data(), static_cast<int>(payload->size())) || !message.has_hello()) {
    return reject(v1::REASON_MALFORMED, "the first frame is not a hello");
  }
  frames_.set_max_frame_bytes(max_later_frame_bytes_);
  return answer_hello(message.hello(), std::move(frames_));
}

Rejection reject_unknown_match(std::string_view wanted, std::span<const std::string> some_names) {
  std::string why = wanted.empty() ? "name a match" : "there is no match " + sim::quote(wanted);
  for (const std::string& name : some_names) {
    why += (&name == some_names.data() ? "; the server has " : ", ") + sim::quote(name);
  }
  return reject(v1::REASON_UNKNOWN_MATCH, why);
}

Rejection reject_finished_match(const MatchResult& result, const Arrival& arrival) {
  const auto seat =
      std::ranges::find(result.seats, arrival.seat.value_or(sim::SeatId::none), &SeatStatus::id);
  const sim::Team view = seat != result.seats.end() ? seat->team : arrival.team.value_or(arrival.view);
  return reject(v1::REASON_MATCH_OVER, "the match is over", false, &result, view);
}

Rejection reject_suspended_match() {
  return reject(v1::REASON_SUSPENDED, "the match is passing from one server to the next; come back shortly");
}

Rejection reject_match_elsewhere(const std::string& address) {
  if (address.empty()) return reject_suspended_match();
  v1::ServerMessage message;
  v1::Refusal& refusal = *message.mutable_refusal();
  refusal.set_reason(v1::REASON_SUSPENDED);
  refusal.set_message("the match is on the server at " + sim::quote(address));
  refusal.set_try_again(true);
  refusal.set_address(address);
  return {to_frames(message), reason_name(refusal.reason()), refusal.message()};
}

Rejection reject_unrunnable_match(const std::string& cause) {
  return reject(v1::REASON_SUSPENDED, "the match waits for another build of the server: " + cause);
}

Rejection reject_too_many_connections(bool from_one_address) {
  return from_one_address ? reject(v1::REASON_TOO_MANY_FROM_ADDRESS, "this address has too many connections")
                          : reject(v1::REASON_TOO_MANY_CONNECTIONS, "the server has too many connections");
}

}  // namespace phalanx::server
