#pragma once

#include <boost/asio/buffer.hpp>

#include <deque>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "phalanx/server/greeter.hpp"

namespace phalanx::server {

/// The messages that wait for one client. Other clients share them, so they are never changed.
struct PeerQueue {
  std::deque<Bytes> messages;
  /// How much of the first message has been taken.
  std::size_t offset = 0;
  std::size_t total_taken_bytes = 0;
  /// A write has failed, so nothing more is queued or written.
  bool is_abandoned = false;

  void take(std::size_t bytes);
};

/// Turns the protocol's bytes into those on the wire and back. It does no I/O, so unlike an Asio stream it
/// can move to another thread's event loop after its handshake.
class Transport {
 public:
  using Buffers = std::span<boost::asio::const_buffer>;

  struct Decoded {
    std::string_view payload;
    /// Whether there may now be something to write, such as a step of a handshake.
    bool needs_flush = false;
    /// Whether the client has closed the transport or broken its rules.
    bool has_ended = false;
    /// This is set once by a transport that begins with an HTTP request, to its X-Forwarded-For.
    std::optional<std::string> forwarded_for;
  };

  /// The transport reads no more, but it can still write its last words.
  struct Stop {
    /// This is empty if the client has asked to close.
    std::optional<Rejection> rejection;
  };

  virtual ~Transport() = default;

  /// The payload points into `wire` or into `scratch`, which must be empty.
  virtual Decoded decode(std::string_view wire, Time now, std::string& scratch) = 0;
  /// Fills `room` with what to write next and says how many buffers that is, or nothing after a failure.
  virtual std::optional<std::size_t> encode(PeerQueue& queue, bool is_closing, Buffers room) = 0;
  /// The socket has taken this much of what `encode` gave.
  virtual void on_written(PeerQueue& queue, std::size_t bytes) = 0;
  /// Whether the handshake is over, so that messages can reach the client.
  [[nodiscard]] virtual bool is_established() const = 0;
  /// This is null while the transport goes on reading.
  [[nodiscard]] virtual const Stop* stop() const { return nullptr; }
  /// Whether the client is to answer a close before the connection is shut down.
  [[nodiscard]] virtual bool awaits_close() const { return false; }
};

/// Writes the messages as they are, without copying them.
class PlainTransport final : public Transport {
 public:
  Decoded decode(std::string_view wire, Time /*now*/, std::string& /*scratch*/) override { return {wire}; }
  std::optional<std::size_t> encode(PeerQueue& queue, bool is_closing, Buffers room) override;
  void on_written(PeerQueue& queue, std::size_t bytes) override { queue.take(bytes); }
  [[nodiscard]] bool is_established() const override { return true; }
};

}  // namespace phalanx::server
