#pragma once

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>

#include <cstddef>
#include <memory>
#include <string_view>

#include "phalanx/server/outbox.hpp"
#include "shell/connection_limiter.hpp"
#include "shell/metrics.hpp"
#include "shell/transport.hpp"

namespace phalanx::server {

namespace asio = boost::asio;

using Socket = asio::basic_stream_socket<asio::ip::tcp, asio::io_context::executor_type>;

/// A connection on its way to another thread. No event loop knows of it, and destroying it closes it.
struct DetachedPeer {
  DetachedPeer() = default;
  DetachedPeer(const DetachedPeer&) = delete;
  DetachedPeer& operator=(const DetachedPeer&) = delete;
  ~DetachedPeer();

  ClientId id{};
  /// This is -1 if the connection has ended, which its next owner is then told.
  int descriptor = -1;
  asio::ip::tcp protocol = asio::ip::tcp::v4();
  std::unique_ptr<Transport> transport;
  ConnectionLimiter::Ticket ticket;
  PeerQueue queue;
  Metrics* metrics = nullptr;
};

/// A connection and its queue, on the thread of whoever owns it. It waits until its socket is ready and only
/// then reads or writes, so no bytes are ever in flight, and it can be detached between any two events.
class Peer : public std::enable_shared_from_this<Peer> {
 public:
  /// The owner is never called from within one of the peer's own functions, nor after `close`, `drop` or
  /// `detach`.
  class Owner {
   public:
    virtual ~Owner() = default;
    virtual void received(ClientId client, std::string_view bytes) = 0;
    /// Reports bytes that `flush` had to leave for later, once they are written.
    virtual void sent(ClientId client, std::size_t bytes) = 0;
    virtual void gone(ClientId client) = 0;
    /// The transport has refused the client, which the peer tells it. `gone` comes next.
    virtual void refused(ClientId /*client*/, const Rejection& /*rejection*/) {}
    /// Gives the X-Forwarded-For of a WebSocket's request, before any of its messages.
    virtual void forwarded(ClientId /*client*/, std::string_view /*addresses*/) {}
    /// Begins each event, with the time that the socket and the transport have just taken.
    virtual void spent(Time::duration /*io_time*/) {}
    /// Ends each event. The owner may now detach any of its peers.
    virtual void handled() {}
  };

  Peer(ClientId id, Socket socket, std::unique_ptr<Transport> transport, ConnectionLimiter::Ticket ticket,
       Metrics& metrics);
  /// Goes on with the connection on this event loop. Start it, and flush what it had queued.
  Peer(asio::io_context& io, DetachedPeer& detached);

  [[nodiscard]] ClientId id() const { return id_; }
  [[nodiscard]] bool can_be_told() const { return transport_->is_established(); }

  /// With no owner, what comes is thrown away.
  void start(Owner* owner);
  void queue(Bytes bytes);
  void set_ticket(ConnectionLimiter::Ticket ticket) { ticket_ = std::move(ticket); }
  /// Writes what the system takes without waiting, and says how many of the queued bytes that was.
  std::size_t flush();
  /// Gives what is queued a moment to arrive.
  void close();
  void drop();
  /// Gives up the connection with all that is queued. Within `sent`, that could lose bytes that were read.
  std::shared_ptr<DetachedPeer> detach();

 private:
  void await_bytes();
  void read();
  void take(std::string_view bytes, Time began);
  void write_more();
  void tell_owner(Time began, std::size_t sent, const Transport::Decoded& decoded);
  void follow_stop();
  void end();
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
};

}  // namespace phalanx::server
