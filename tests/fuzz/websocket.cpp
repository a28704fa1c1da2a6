// Gives a WebSocket's transport any request and any frames, however they are split.

#include "shell/websocket.hpp"

#include <google/protobuf/stubs/logging.h>

#include <array>
#include <cstdint>

#include "mutate.hpp"
#include "server/websocket_frames.hpp"
#include "shell/proxies.hpp"

namespace {

using namespace phalanx;

constexpr std::size_t max_message_bytes = 200;

struct Outcome {
  std::string frames;
  std::string refusal;
  bool has_stopped = false;

  friend bool operator==(const Outcome&, const Outcome&) = default;
};

/// Returns whether there was anything to write.
bool write_some(server::Transport& transport, server::PeerQueue& queue, bool is_closing, std::size_t bytes) {
  std::array<boost::asio::const_buffer, 5> room;
  const std::size_t count = transport.encode(queue, is_closing, room).value_or(0);
  std::string wire;
  for (const auto& buffer : std::span(room).first(count))
    wire.append(static_cast<const char*>(buffer.data()), buffer.size());
  transport.on_written(queue, std::min(bytes, wire.size()));
  return count > 0;
}

Outcome converse(std::string_view wire, std::size_t piece_bytes) {
  static const server::Limits limits{.max_client_frame_bytes = max_message_bytes};
  static const server::Origins origins = *server::Origins::parse({"https://game.example"}, false);
  static const server::Proxies proxies = *server::Proxies::parse({"10.0.0.0/8", "fd00::/8"});
  const auto transport = server::make_websocket_transport(limits, origins);
  server::PeerQueue queue;
  Outcome outcome;
  for (std::size_t at = 0; at < wire.size(); at += piece_bytes) {
    std::string scratch;
    const server::Transport::Decoded decoded = transport->decode(wire.substr(at, piece_bytes), {}, scratch);
    if (decoded.forwarded_for)
      static_cast<void>(proxies.client_of(boost::asio::ip::make_address("10.0.0.1"), *decoded.forwarded_for));
    outcome.frames += decoded.payload;
    // The messages are sent back, so that pongs and closes meet a writer that is in the middle of one.
    if (!decoded.payload.empty()) queue.messages.push_back(std::make_shared<std::string>(decoded.payload));
    write_some(*transport, queue, false, 1);
  }
  while (write_some(*transport, queue, true, piece_bytes)) continue;
  sim::ensure(queue.total_taken_bytes == outcome.frames.size(), "every queued byte is accounted for");
  if (const server::Transport::Stop* stop = transport->stop()) {
    outcome.has_stopped = true;
    outcome.refusal = stop->rejection.value_or(server::Rejection()).reason;
  }
  return outcome;
}

/// Chance would seldom find a request or a frame, so true ones are made and then spoilt.
std::string make_wire(FuzzedDataProvider& input) {
  std::string wire(testing::upgrade_request);
  for (const char* name : {"Origin: ", "X-Forwarded-For: "}) {
    if (input.ConsumeBool()) wire += name + input.ConsumeRandomLengthString() + "\r\n";
  }
  wire += "\r\n";
  if (input.ConsumeBool()) fuzz::mutate(input, wire);
  while (input.remaining_bytes() > 0) {
    const auto start = input.ConsumeIntegral<std::uint8_t>();
    std::string frame = testing::masked_frame(start, input.ConsumeRandomLengthString());
    if (input.ConsumeBool()) fuzz::mutate(input, frame);
    wire += frame;
  }
  return wire;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const google::protobuf::LogSilencer quiet;
  FuzzedDataProvider input(data, size);
  const auto piece_bytes = input.ConsumeIntegralInRange<std::size_t>(1, 64);
  const std::string wire = make_wire(input);
  const Outcome whole = converse(wire, wire.size());
  sim::ensure(converse(wire, piece_bytes) == whole, "a split changes no message and no refusal");
  proto::FrameReader frames(max_message_bytes);
  frames.feed(whole.frames);
  while (frames.buffered_bytes() > 0) {
    const auto frame = frames.next();
    sim::ensure(frame && frame->has_value(), "only whole messages within the limit are passed on");
  }
  return 0;
}
