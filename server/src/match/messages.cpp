#include "match/messages.hpp"

#include <algorithm>
#include <limits>
#include <stdexcept>
#include <utility>

#include "match/context.hpp"
#include "phalanx/proto/convert.hpp"

namespace phalanx::server {
namespace {

/// A client that is refused for one of these is told to try again.
constexpr std::array temporary_reasons{v1::REASON_HANDSHAKE_TIMEOUT,
                                       v1::REASON_TOO_SLOW,
                                       v1::REASON_IDLE,
                                       v1::REASON_FLOODING,
                                       v1::REASON_TOO_MANY_CONNECTIONS,
                                       v1::REASON_TOO_MANY_FROM_ADDRESS,
                                       v1::REASON_TOO_MANY_SPECTATORS,
                                       v1::REASON_SUSPENDED};

v1::End end_of(const MatchResult& result, sim::Team view) {
  // The result's own message may name the server's files, so clients are not given it.
  constexpr std::array<const char*, end_reason_names.size()> words{
      "",
      "a player surrendered",
      "a bug on the server ended the match",
      "a player stayed away for too long",
      "the players did not come in time",
      "the game's backend ended the match",
      "the server could not resume the match after a restart"};
  v1::End end;
  end.set_reason(to_wire(result.reason));
  end.set_message(words.at(sim::index(result.reason)));
  *end.mutable_outcome() = proto::to_proto(result.outcome);
  end.set_tick(result.last_tick.count);
  const auto seen = result.view_hashes.find(view);
  end.set_hash(seen != result.view_hashes.end() ? seen->second : result.hash);
  end.set_winner(number(result.winner));
  return end;
}

}  // namespace

Bytes to_frames(const v1::ServerMessage& message, bool zstd, std::size_t max_frame_bytes) {
  return std::make_shared<std::string>(proto::frames_of(message.SerializeAsString(), zstd, max_frame_bytes));
}

Bytes to_frames(const MatchResult& result, sim::Team view) {
  v1::ServerMessage message;
  *message.mutable_end() = end_of(result, view);
  return to_frames(message);
}

Bytes to_frames(Phase phase) {
  v1::ServerMessage message;
  message.mutable_standing()->set_phase(static_cast<v1::Phase>(sim::number(phase) + 1));
  return to_frames(message);
}

std::string reason_name(v1::Reason reason) {
  std::string name = v1::Reason_Name(reason);
  name.erase(0, std::string_view("REASON_").size());
  for (char& c : name) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return name;
}

Rejection reject(v1::Reason reason, std::string why, bool try_again, const MatchResult* result,
                 sim::Team view) {
  v1::ServerMessage message;
  v1::Refusal& refusal = *message.mutable_refusal();
  refusal.set_reason(reason);
  refusal.set_message(proto::valid_utf8(why));
  refusal.set_try_again(try_again || std::ranges::count(temporary_reasons, reason) > 0);
  if (result != nullptr) *refusal.mutable_end() = end_of(*result, view);
  return {to_frames(message), reason_name(reason), std::move(why)};
}

Rejection reject_expired_token() { return reject(v1::REASON_TOKEN_EXPIRED, "the token has expired"); }

Rejection reject_other_seat() { return reject(v1::REASON_TOKEN_OTHER_SEAT, "the token is for another seat"); }

std::uint32_t to_wire(std::chrono::milliseconds time) {
  return static_cast<std::uint32_t>(
      std::clamp<std::int64_t>(time.count(), 0, std::numeric_limits<std::uint32_t>::max()));
}

v1::EndReason to_wire(EndReason reason) { return static_cast<v1::EndReason>(sim::number(reason) + 1); }

EndReason from_wire(v1::EndReason reason) {
  if (reason == v1::END_REASON_UNSPECIFIED || !v1::EndReason_IsValid(reason)) {
    throw NeedsOtherBuild("it has an ending that this build does not know");
  }
  return static_cast<EndReason>(reason - 1);
}

const Bytes& TickEncoder::frames(Encoding encoding) {
  Bytes& bytes =
      frames_.at((encoding.lockstep ? 4U : 0U) + (encoding.events ? 2U : 0U) + (encoding.zstd ? 1U : 0U));
  if (bytes) return bytes;
  proto::TickMessage message = encoding.lockstep ? proto::TickMessage{full_.hash, full_.commands} : full_;
  if (!encoding.events) message.events = {};
  bytes = std::make_shared<std::string>(proto::frames_of(message, encoding.zstd, max_frame_bytes_));
  return bytes;
}

void add_commands(std::string& commands, const TickContent& content, sim::Tick ran_on) {
  for (std::size_t i = 0; i < content.input->commands.size(); ++i) {
    proto::add_judged_command(commands, content.input->commands[i], content.input->origins[i].sequence,
                              content.report->verdicts[i], ran_on);
  }
}

}  // namespace phalanx::server
