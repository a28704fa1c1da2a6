#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "shell/transport.hpp"

namespace phalanx::server {

/// Writes each frame of a queue as a binary WebSocket message. A header takes the place of the frame's
/// length, and the payload is not copied, so clients of both transports share a tick's bytes.
class WebSocketWriter {
 public:
  /// These bytes go out as they are, once the message that has begun is whole.
  void insert(std::string_view bytes) {
    if (!is_finished_) inserted_ += bytes;
  }
  /// As `insert`, and nothing follows them.
  void finish(std::string_view bytes);
  void finish_with_close(std::uint16_t code, std::string_view reason);

  /// These two are as in `Transport`. There must be room for three buffers.
  std::size_t encode(PeerQueue& queue, Transport::Buffers room);
  void on_written(PeerQueue& queue, std::size_t bytes);

  [[nodiscard]] bool is_finished() const { return is_finished_; }
  [[nodiscard]] std::size_t inserted_bytes() const { return inserted_.size(); }
  /// The payload of the last message that has begun, or nothing if that was large.
  [[nodiscard]] std::string_view last_message() const { return last_message_; }

 private:
  void begin_message(PeerQueue& queue);

  /// What is left of the message that has begun. Its payload is at the front of the queue.
  std::string header_left_;
  std::size_t payload_bytes_left_ = 0;
  std::string inserted_;
  bool is_finished_ = false;
  /// `encode` points into these.
  std::array<std::string, 16> headers_;
  Bytes last_frames_;
  std::string_view last_message_;
};

}  // namespace phalanx::server
