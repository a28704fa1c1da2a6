#pragma once

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>

#include <array>
#include <memory>
#include <string_view>

#include "phalanx/server/outbox.hpp"
#include "shell/connection_limiter.hpp"
#include "shell/metrics.hpp"
#include "shell/transport.hpp"

namespace phalanx::server {

namespace asio = boost::asio;

using Socket = asio::basic_stream_socket<asio::ip::tcp, asio::io_context::executor_type>;

/// A connection and its queue, on the thread of whoever owns it.
class Peer : public std::enable_shared_from_this<Peer> {
 public:
  /// The owner is never called from within one of the peer's own functions, nor after `close`, `drop` or
  /// `move_to`.
  class Owner {
   public:
    virtual ~Owner() = default;
    virtual void received(ClientId client, std::string_view bytes) = 0;
    /// Reports bytes that `flush` had to leave for later, once they are written.
    virtual void sent(ClientId client, std::size_t bytes) = 0;
    virtual void gone(ClientId client) = 0;
  };

  Peer(ClientId id, Socket socket, std::unique_ptr<Transport> transport, ConnectionLimiter::Ticket ticket,
       Metrics& metrics);

  [[nodiscard]] ClientId id() const { return id_; }
  [[nodiscard]] bool can_be_told() const { return transport_->is_established(); }

  /// With no owner, what comes is thrown away.
  void start(Owner* owner);
  void queue(Bytes bytes) { queue_.messages.push_back(std::move(bytes)); }
  /// Writes what the system takes without waiting, and says how many of the queued bytes that was.
  std::size_t flush();
  /// Gives what is queued a moment to arrive.
  void close();
  void drop();
  /// Returns the same connection, not yet started, for another thread. Call it only within `received`.
  std::shared_ptr<Peer> move_to(asio::io_context& io);

 private:
  void read();
  void take(std::string_view bytes);
  /// Returns 0 if the socket is full or has failed.
  std::size_t write(Transport::Buffers buffers);
  void hang_up();

  ClientId id_;
  Socket socket_;
  std::unique_ptr<Transport> transport_;
  ConnectionLimiter::Ticket ticket_;
  Metrics* metrics_;
  Owner* owner_ = nullptr;
  std::unique_ptr<asio::steady_timer> closing_timer_;
  PeerQueue queue_;
  std::size_t discarded_bytes_ = 0;
  bool awaits_room_ = false;
  std::array<char, 2048> incoming_{};
};

}  // namespace phalanx::server
