// Reads any stream as frames, however it is split, and each frame as every message that may be in one.

#include <cstdint>
#include <vector>

#include "mutate.hpp"
#include "phalanx/proto/compression.hpp"
#include "phalanx/proto/convert.hpp"
#include "phalanx/proto/framing.hpp"
#include "phalanx/v1/part.pb.h"
#include "phalanx/v1/wire.pb.h"

namespace {

using namespace phalanx;

constexpr std::size_t max_message_bytes = 1U << 16U;

struct Stream {
  std::vector<std::string> frames;
  bool refused = false;

  friend bool operator==(const Stream&, const Stream&) = default;
};

Stream read_stream(std::string_view bytes, std::size_t piece_bytes, std::size_t max_frame_bytes) {
  proto::FrameReader reader(max_frame_bytes);
  Stream stream;
  for (std::size_t at = 0; at < bytes.size() && !stream.refused; at += piece_bytes) {
    reader.feed(bytes.substr(at, piece_bytes));
    auto frame = reader.next();
    for (; frame && frame->has_value(); frame = reader.next()) {
      stream.frames.emplace_back(frame->value_or(""));
      sim::ensure(stream.frames.back().size() <= max_frame_bytes, "a frame keeps to the limit");
    }
    stream.refused = !frame;
  }
  return stream;
}

void read_message(const std::string& bytes) {
  if (v1::ClientMessage message; message.ParseFromString(bytes) && message.has_command())
    proto::to_proto(proto::from_proto(message.command().command()));
  if (v1::ServerMessage message; message.ParseFromString(bytes)) {
    static_cast<void>(proto::from_proto(message.welcome().catalog()));
    static_cast<void>(proto::from_proto(message.welcome().schema()));
    proto::from_proto(message.tick().events());
  }
}

void read_frames(const std::vector<std::string>& frames) {
  proto::PartJoiner joiner(max_message_bytes);
  for (const std::string& frame : frames) {
    read_message(frame);
    if (const auto unpacked = proto::decompress(frame, max_message_bytes)) {
      sim::ensure(unpacked->size() <= max_message_bytes, "what is decompressed keeps to the limit");
      read_message(*unpacked);
    }
    v1::Part part;
    if (!part.ParseFromString(frame)) continue;
    if (const auto whole = joiner.add(part); whole && whole->has_value()) read_message(whole->value_or(""));
  }
}

/// Chance would seldom find a zstd frame or a run of parts, so true ones are made and then spoilt.
void append_piece(FuzzedDataProvider& input, std::string& stream) {
  const auto form = input.ConsumeIntegralInRange(0, 3);
  std::string payload = input.ConsumeRandomLengthString();
  if (form == 0) {
    stream += payload;
  } else if (form == 1) {
    for (const v1::Part& part : proto::split_into_parts(payload, proto::part_overhead_bytes + 8))
      proto::append_frame(stream, part.SerializeAsString());
  } else {
    if (form == 2) payload = proto::compress(payload);
    if (input.ConsumeBool()) fuzz::mutate(input, payload);
    proto::append_frame(stream, payload);
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const google::protobuf::LogSilencer quiet;
  FuzzedDataProvider input(data, size);
  const auto piece_bytes = input.ConsumeIntegralInRange<std::size_t>(1, 64);
  const std::size_t max_frame_bytes = input.ConsumeBool() ? 40 : proto::default_max_frame_bytes;
  std::string bytes;
  while (input.remaining_bytes() > 0) append_piece(input, bytes);

  const Stream whole = read_stream(bytes, bytes.size(), max_frame_bytes);
  sim::ensure(read_stream(bytes, piece_bytes, max_frame_bytes) == whole, "a split changes no frame");
  read_frames(whole.frames);
  return 0;
}
