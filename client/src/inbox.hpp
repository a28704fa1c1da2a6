#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "phalanx/proto/framing.hpp"
#include "phalanx/v1/wire.pb.h"

namespace phalanx::client {

/// Turns the server's bytes into whole, uncompressed messages.
class Inbox {
 public:
  explicit Inbox(std::size_t max_message_bytes)
      : max_message_bytes_(max_message_bytes), parts_(max_message_bytes) {}

  void feed(std::string_view bytes) { frames_.feed(bytes); }
  /// Nothing if the next message has not all come.
  sim::Result<std::optional<v1::ServerMessage>> next();

 private:
  sim::Result<std::optional<v1::ServerMessage>> unwrap(std::string_view frame);

  std::size_t max_message_bytes_;
  proto::FrameReader frames_;
  proto::PartJoiner parts_;
};

}  // namespace phalanx::client
