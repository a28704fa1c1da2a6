#pragma once

#include <cstddef>
#include <list>
#include <optional>
#include <string>
#include <string_view>

#include "phalanx/proto/framing.hpp"
#include "phalanx/v1/wire.pb.h"

namespace phalanx::client {

/// Turns the server's bytes into whole, uncompressed messages.
class Inbox {
 public:
  Inbox(std::size_t max_message_bytes, std::size_t max_held_bytes)
      : max_message_bytes_(max_message_bytes), max_held_bytes_(max_held_bytes), parts_(max_message_bytes) {}

  void feed(std::string_view bytes) { frames_.feed(bytes); }
  /// Nothing if the next message has not all come.
  sim::Result<std::optional<v1::ServerMessage>> next();
  /// Forgets all that a connection has brought.
  void clear() { *this = Inbox(max_message_bytes_, max_held_bytes_); }

  /// Puts by what comes after a bad tick, until its snapshot has.
  sim::Result<> hold(const v1::ServerMessage& message);
  [[nodiscard]] bool holds_any() const { return !held_.empty(); }
  sim::Result<std::optional<v1::ServerMessage>> take_held();

 private:
  sim::Result<std::optional<v1::ServerMessage>> unwrap(std::string_view frame);

  std::size_t max_message_bytes_;
  std::size_t max_held_bytes_;
  proto::FrameReader frames_;
  proto::PartJoiner parts_;
  /// Encoded, a message takes far less room.
  std::list<std::string> held_;
  std::size_t held_bytes_ = 0;
};

}  // namespace phalanx::client
