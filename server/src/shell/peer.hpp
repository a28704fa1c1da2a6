#pragma once

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>

#include <array>
#include <deque>
#include <memory>
#include <string>
#include <string_view>

#include "phalanx/server/outbox.hpp"
#include "shell/connection_limiter.hpp"
#include "shell/metrics.hpp"
#include "shell/tls.hpp"

namespace phalanx::server {

namespace asio = boost::asio;

using Socket = asio::basic_stream_socket<asio::ip::tcp, asio::io_context::executor_type>;

/// A connection and its queue, on the thread of whoever owns it.
class Peer : public std::enable_shared_from_this<Peer> {
 public:
  /// It is never called from within one of the peer's own functions, nor after `close`, `drop` or `move_to`.
  class Owner {
   public:
    virtual ~Owner() = default;
    virtual void received(ClientId client, std::string_view bytes) = 0;
    /// Bytes that `flush` had to leave for later.
    virtual void sent(ClientId client, std::size_t bytes) = 0;
    virtual void gone(ClientId client) = 0;
  };

  /// `tls` may be null.
  Peer(ClientId id, Socket socket, std::unique_ptr<TlsSession> tls, ConnectionLimiter::Ticket ticket,
       Metrics& metrics);

  [[nodiscard]] ClientId id() const { return id_; }
  [[nodiscard]] bool can_be_told() const { return !tls_ || tls_->is_established(); }

  /// With no owner, what comes is thrown away.
  void start(Owner* owner);
  void queue(Bytes bytes) { queue_.push_back(std::move(bytes)); }
  /// Writes what the system takes without waiting, and says how many of the queued bytes that was.
  std::size_t flush();
  /// Gives what is queued a moment to arrive.
  void close();
  void drop();
  /// The same connection, not yet started, for another thread. Only from within `received`.
  std::shared_ptr<Peer> move_to(asio::io_context& io);

 private:
  void read();
  void take(std::string_view bytes);
  std::size_t write_plain();
  std::size_t write_encrypted();
  /// 0 if it must wait, or has failed.
  template <class Buffers>
  std::size_t write(const Buffers& buffers);
  void pop(std::size_t bytes);
  void hang_up();

  ClientId id_;
  Socket socket_;
  std::unique_ptr<TlsSession> tls_;
  ConnectionLimiter::Ticket ticket_;
  Metrics* metrics_;
  Owner* owner_ = nullptr;
  std::unique_ptr<asio::steady_timer> closing_timer_;
  std::deque<Bytes> queue_;
  /// Of the first in the queue.
  std::size_t written_bytes_ = 0;
  std::string encrypted_;
  std::size_t discarded_bytes_ = 0;
  bool awaits_room_ = false;
  std::array<char, 2048> incoming_{};
};

}  // namespace phalanx::server
