#include "phalanx/proto/tick_message.hpp"

#include "per_thread.hpp"
#include "phalanx/proto/compression.hpp"
#include "phalanx/proto/convert.hpp"
#include "phalanx/v1/wire.pb.h"

namespace phalanx::proto {

void add_judged_command(std::string& commands, const sim::Command& command, std::uint64_t sequence,
                        sim::Verdict verdict, sim::Tick ran_on) {
  v1::Tick tick;
  v1::JudgedCommand& judged = *tick.add_commands();
  *judged.mutable_command() = to_proto(command);
  judged.set_sequence(sequence);
  judged.set_verdict(to_proto(verdict));
  judged.set_tick(ran_on.count);
  sim::ensure(tick.AppendToString(&commands), "a message is small enough to write");
}

std::string frames_of(std::string_view message, bool zstd, std::size_t max_frame_bytes) {
  std::string compressed;
  if (zstd && message.size() >= bytes_worth_compressing) {
    FieldWriter(compressed).bytes(v1::ServerMessage::kZstdFieldNumber, compress(message));
    if (compressed.size() < message.size()) message = compressed;
  }
  std::string frames;
  if (message.size() <= max_frame_bytes) {
    append_frame(frames, message);
    return frames;
  }
  v1::ServerMessage wrapper;
  for (v1::Part& part : split_into_parts(message, max_frame_bytes)) {
    *wrapper.mutable_part() = std::move(part);
    append_frame(frames, wrapper.SerializeAsString());
  }
  return frames;
}

std::string frames_of(const TickMessage& tick, bool zstd, std::size_t max_frame_bytes) {
  // One for each thread, so that it is in the cache.
  PHALANX_PER_THREAD std::string message;
  message.clear();
  FieldWriter out(message);
  out.message(v1::ServerMessage::kTickFieldNumber, [&] {
    out.fixed64(v1::Tick::kHashFieldNumber, tick.hash);
    message += tick.commands;
    out.number(v1::Tick::kTickFieldNumber, tick.tick.count);
    out.number(v1::Tick::kBaseTickFieldNumber, tick.base_tick.count);
    out.bytes(v1::Tick::kDeltaFieldNumber, tick.delta);
    write_events(out, v1::Tick::kEventsFieldNumber, tick.events);
  });
  return frames_of(message, zstd, max_frame_bytes);
}

}  // namespace phalanx::proto
