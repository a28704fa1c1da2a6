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
  /// Gives nothing if the next message has not all come.
  sim::Result<std::optional<v1::ServerMessage>> next();
  /// Forgets all that a connection has brought.
  void clear() { *this = Inbox(max_message_bytes_, max_held_bytes_); }

  /// Holds a message that comes after a bad tick, until that tick's snapshot has come.
  sim::Result<> hold(const v1::ServerMessage& message);
  [[nodiscard]] bool holds_any() const { return !held_.empty(); }
  sim::Result<std::optional<v1::ServerMessage>> take_held();

 private:
  sim::Result<std::optional<v1::ServerMessage>> unwrap(std::string_view frame);

  std::size_t max_message_bytes_;
  std::size_t max_held_bytes_;
  proto::FrameReader frames_;
  proto::PartJoiner parts_;
  /// Held messages are encoded again, since they then take far less room.
  std::list<std::string> held_;
  std::size_t held_bytes_ = 0;
};

}  // namespace phalanx::client
