#include "match/messages.hpp"

#include <utility>

#include "phalanx/proto/compression.hpp"
#include "phalanx/proto/convert.hpp"
#include "phalanx/proto/delta.hpp"

namespace phalanx::server {
namespace {

/// Below this, zstd's own header eats what it could save.
constexpr std::size_t least_bytes_to_compress = 128;

}  // namespace

Bytes pack(const v1::ServerMessage& message, bool zstd, std::size_t max_frame_bytes) {
  std::string payload = message.SerializeAsString();
  v1::ServerMessage wrapper;
  if (zstd && payload.size() >= least_bytes_to_compress) {
    wrapper.set_zstd(proto::compress(payload));
    if (wrapper.ByteSizeLong() < payload.size()) payload = wrapper.SerializeAsString();
  }
  auto frames = std::make_shared<std::string>();
  if (payload.size() <= max_frame_bytes) {
    proto::append_frame(*frames, payload);
    return frames;
  }
  for (v1::Part& part : proto::split_into_parts(payload, max_frame_bytes)) {
    *wrapper.mutable_part() = std::move(part);
    proto::append_frame(*frames, wrapper.SerializeAsString());
  }
  return frames;
}

Bytes pack(const Refusal& refusal) {
  v1::ServerMessage message;
  message.mutable_refusal()->set_reason(refusal.reason);
  message.mutable_refusal()->set_message(proto::valid_utf8(refusal.message));
  return pack(message);
}

Bytes pack(const MatchResult& result) {
  constexpr std::array reasons{v1::END_REASON_FINISHED, v1::END_REASON_SERVER_STOPPED,
                               v1::END_REASON_BROKEN_INVARIANT, v1::END_REASON_RECORDING_FAILED};
  // The result's own message may name the server's files, so it stays in the server's log.
  constexpr std::array words{"", "the server was stopped", "a bug on the server ended the match",
                             "the server could not write the match's recording"};
  v1::ServerMessage message;
  v1::End& end = *message.mutable_end();
  end.set_reason(reasons.at(sim::index(result.reason)));
  end.set_message(words.at(sim::index(result.reason)));
  *end.mutable_outcome() = proto::to_proto(result.outcome);
  end.set_tick(result.last_tick.count);
  end.set_hash(result.hash);
  return pack(message);
}

Bytes pack_snapshot(sim::Tick tick, std::uint64_t hash, const sim::State& state, bool zstd,
                    std::size_t max_frame_bytes) {
  v1::ServerMessage message;
  message.mutable_snapshot()->set_tick(tick.count);
  message.mutable_snapshot()->set_hash(hash);
  *message.mutable_snapshot()->mutable_state() = proto::make_snapshot(state);
  return pack(message, zstd, max_frame_bytes);
}

const Bytes& TickPacker::packed(Encoding encoding) {
  Bytes& bytes =
      packed_.at((encoding.lockstep ? 4U : 0U) + (encoding.events ? 2U : 0U) + (encoding.zstd ? 1U : 0U));
  if (!bytes) bytes = pack(message(encoding), encoding.zstd, max_frame_bytes_);
  return bytes;
}

v1::ServerMessage TickPacker::message(Encoding encoding) const {
  v1::ServerMessage message;
  v1::Tick& tick = *message.mutable_tick();
  tick.set_hash(content_.hash);
  for (std::size_t i = 0; i < content_.input->commands.size(); ++i) {
    v1::JudgedCommand& judged = *tick.add_commands();
    *judged.mutable_command() = proto::to_proto(content_.input->commands[i]);
    judged.set_sequence(content_.input->origins[i].sequence);
    judged.set_verdict(proto::to_proto(content_.report->verdicts[i]));
  }
  if (encoding.lockstep) return message;
  tick.set_tick(content_.tick.count);
  tick.set_base_tick(content_.tick.count - 1);
  *tick.mutable_delta() = *content_.delta;
  if (encoding.events) proto::add_events(content_.report->events, *tick.mutable_events());
  return message;
}

}  // namespace phalanx::server
