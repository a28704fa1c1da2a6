#include "match/messages.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "phalanx/proto/convert.hpp"
#include "phalanx/proto/delta.hpp"

namespace phalanx::server {
namespace {

bool may_pass(v1::Reason reason) {
  constexpr std::array passing{v1::REASON_HANDSHAKE_TIMEOUT,
                               v1::REASON_TOO_SLOW,
                               v1::REASON_IDLE,
                               v1::REASON_FLOODING,
                               v1::REASON_TOO_MANY_CONNECTIONS,
                               v1::REASON_TOO_MANY_FROM_ADDRESS,
                               v1::REASON_TOO_MANY_SPECTATORS,
                               v1::REASON_SUSPENDED};
  return std::ranges::count(passing, reason) > 0;
}

}  // namespace

Bytes pack(const v1::ServerMessage& message, bool zstd, std::size_t max_frame_bytes) {
  return std::make_shared<std::string>(proto::frames_of(message.SerializeAsString(), zstd, max_frame_bytes));
}

Bytes pack(const Refusal& refusal) {
  v1::ServerMessage message;
  v1::Refusal& said = *message.mutable_refusal();
  said.set_reason(refusal.reason);
  said.set_message(proto::valid_utf8(refusal.message));
  said.set_try_again(refusal.try_again || may_pass(refusal.reason));
  if (refusal.end) *said.mutable_end() = *refusal.end;
  return pack(message);
}

Bytes pack(const v1::End& end) {
  v1::ServerMessage message;
  *message.mutable_end() = end;
  return pack(message);
}

Bytes pack(Phase phase) {
  v1::ServerMessage message;
  message.mutable_standing()->set_phase(static_cast<v1::Phase>(sim::number(phase) + 1));
  return pack(message);
}

std::string reason_name(v1::Reason reason) {
  std::string name = v1::Reason_Name(reason).substr(std::string_view("REASON_").size());
  for (char& c : name) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return name;
}

Rejection reject(const Refusal& refusal) {
  return {pack(refusal), reason_name(refusal.reason), refusal.message};
}

Refusal suspended_refusal() {
  return {v1::REASON_SUSPENDED, "the match is passing from one server to the next; come back shortly"};
}

Refusal over_refusal(v1::End end) {
  return {.reason = v1::REASON_MATCH_OVER, .message = "the match is over", .end = std::move(end)};
}

v1::EndReason to_wire(EndReason reason) { return static_cast<v1::EndReason>(sim::number(reason) + 1); }

EndReason from_wire(v1::EndReason reason) {
  if (reason == v1::END_REASON_UNSPECIFIED || !v1::EndReason_IsValid(reason)) {
    throw std::runtime_error("it has an ending that this build does not know");
  }
  return static_cast<EndReason>(reason - 1);
}

v1::End end_of(const MatchResult& result) {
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
  end.set_hash(result.hash);
  end.set_winner(number(result.winner));
  return end;
}

v1::ServerMessage snapshot_message(sim::Tick tick, std::uint64_t hash, const sim::State& state) {
  v1::ServerMessage message;
  message.mutable_snapshot()->set_tick(tick.count);
  message.mutable_snapshot()->set_hash(hash);
  *message.mutable_snapshot()->mutable_state() = proto::make_snapshot(state);
  return message;
}

const Bytes& TickPacker::packed(Encoding encoding) {
  Bytes& bytes =
      packed_.at((encoding.lockstep ? 4U : 0U) + (encoding.events ? 2U : 0U) + (encoding.zstd ? 1U : 0U));
  if (bytes) return bytes;
  proto::TickMessage message = encoding.lockstep ? proto::TickMessage{whole_.hash, whole_.commands} : whole_;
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
