#include "shell/peer.hpp"

#include <boost/asio/post.hpp>
#include <unistd.h>

#include <array>
#include <utility>

namespace phalanx::server {
namespace {

constexpr std::chrono::seconds closing_grace{2};
constexpr std::size_t most_messages_a_write = 32;
constexpr std::size_t most_discarded_bytes = std::size_t{256} << 10U;
/// This bounds what one event can ask of a match before the others get their turn.
constexpr std::size_t most_bytes_a_read = 2048;

Socket attach(asio::io_context& io, DetachedPeer& detached) {
  Socket socket(io);
  boost::system::error_code error;
  if (detached.descriptor >= 0 && !socket.assign(detached.protocol, detached.descriptor, error))
    detached.descriptor = -1;
  return socket;
}

}  // namespace

DetachedPeer::~DetachedPeer() {
  if (descriptor >= 0) ::close(descriptor);
}

Peer::Peer(ClientId id, Socket socket, std::unique_ptr<Transport> transport, ConnectionLimiter::Ticket ticket,
           Metrics& metrics)
    : id_(id),
      socket_(std::move(socket)),
      transport_(std::move(transport)),
      ticket_(std::move(ticket)),
      metrics_(&metrics) {
  boost::system::error_code error;
  if (socket_.non_blocking(true, error)) hang_up();
}

Peer::Peer(asio::io_context& io, DetachedPeer& detached)
    : Peer(detached.id, attach(io, detached), std::move(detached.transport), std::move(detached.ticket),
           *detached.metrics) {
  queue_ = std::move(detached.queue);
}

void Peer::start(Owner* owner) {
  owner_ = owner;
  await_bytes();
}

void Peer::queue(Bytes bytes) {
  if (!queue_.is_abandoned) queue_.messages.push_back(std::move(bytes));
}

// Closing with unread input would reset the connection, and the client could lose the reason. So
// `flush` shuts down our side, and `read` goes on until the client has closed its own.
void Peer::close() {
  owner_ = nullptr;
  if (!socket_.is_open()) return;
  closing_timer_ = std::make_unique<asio::steady_timer>(socket_.get_executor(), closing_grace);
  closing_timer_->async_wait(
      [self = shared_from_this()](boost::system::error_code /*error*/) { self->hang_up(); });
  flush();
}

void Peer::drop() {
  owner_ = nullptr;
  hang_up();
}

// The waits that are still pending find a closed socket and no owner, and so do nothing.
std::shared_ptr<DetachedPeer> Peer::detach() {
  owner_ = nullptr;
  auto detached = std::make_shared<DetachedPeer>();
  boost::system::error_code error;
  detached->id = id_;
  detached->protocol = socket_.local_endpoint(error).protocol();
  if (!error) detached->descriptor = socket_.release();
  detached->transport = std::move(transport_);
  detached->ticket = std::move(ticket_);
  detached->queue = std::exchange(queue_, {});
  detached->metrics = metrics_;
  hang_up();
  return detached;
}

// A stop is an event of its own, since the messages before it may have passed the peer to another owner.
void Peer::await_bytes() {
  if (owner_ != nullptr && transport_->stop() != nullptr)
    asio::post(socket_.get_executor(), [self = shared_from_this()] { self->follow_stop(); });
  socket_.async_wait(Socket::wait_read, [self = shared_from_this()](boost::system::error_code error) {
    if (error) {
      self->end();
    } else {
      self->read();
    }
  });
}

void Peer::read() {
  const Time began = Time::clock::now();
  std::array<char, most_bytes_a_read> incoming{};
  boost::system::error_code error;
  const std::size_t bytes = socket_.read_some(asio::buffer(incoming), error);
  if (error && error != asio::error::would_block) {
    end();
    return;
  }
  if (bytes > 0) take({incoming.data(), bytes}, began);
  if (discarded_bytes_ < most_discarded_bytes) await_bytes();
}

void Peer::take(std::string_view bytes, Time began) {
  metrics_->count_received(bytes.size());
  if (owner_ == nullptr) discarded_bytes_ += bytes.size();
  std::string scratch;
  const Transport::Decoded decoded = transport_->decode(bytes, began, scratch);
  const std::size_t sent = decoded.needs_flush ? flush() : 0;
  if (decoded.has_ended) hang_up();
  tell_owner(began, sent, decoded);
}

void Peer::write_more() {
  const Time began = Time::clock::now();
  awaits_room_ = false;
  tell_owner(began, flush(), {});
}

// An owner outlives the event in which it lets go of a peer, and must still hear of its end.
void Peer::tell_owner(Time began, std::size_t sent, const Transport::Decoded& decoded) {
  Owner* const owner = owner_;
  if (owner == nullptr) return;
  owner->spent(Time::clock::now() - began);
  if (sent > 0) owner->sent(id_, sent);
  if (owner_ != nullptr && decoded.forwarded_for) owner->forwarded(id_, *decoded.forwarded_for);
  if (owner_ != nullptr && !decoded.payload.empty()) owner->received(id_, decoded.payload);
  owner->handled();
}

void Peer::follow_stop() {
  Owner* const owner = owner_;
  if (owner == nullptr) return;
  if (const std::optional<Rejection>& rejection = transport_->stop()->rejection) {
    owner->refused(id_, *rejection);
    queue(rejection->bytes);
  }
  close();
  owner->gone(id_);
}

// Every other end of a connection shows as a failed read.
void Peer::end() {
  hang_up();
  if (Owner* owner = std::exchange(owner_, nullptr)) owner->gone(id_);
}

std::size_t Peer::flush() {
  if (awaits_room_ || queue_.is_abandoned || !socket_.is_open()) return 0;
  const std::size_t taken_before = queue_.total_taken_bytes;
  const bool is_closing = closing_timer_ != nullptr;
  std::array<asio::const_buffer, most_messages_a_write> room;
  std::optional<std::size_t> count;
  while ((count = transport_->encode(queue_, is_closing, room)) && *count > 0) {
    const std::size_t bytes = write({room.data(), *count});
    if (bytes == 0) break;
    transport_->on_written(queue_, bytes);
  }
  if (!count) {
    hang_up();
  } else if (is_closing && !awaits_room_ && queue_.messages.empty() && !transport_->awaits_close()) {
    boost::system::error_code ignored;
    ignored = socket_.shutdown(Socket::shutdown_send, ignored);
  }
  return queue_.total_taken_bytes - taken_before;
}

std::size_t Peer::write(Transport::Buffers buffers) {
  boost::system::error_code error;
  const std::size_t bytes =
      buffers.size() == 1 ? socket_.write_some(buffers[0], error) : socket_.write_some(buffers, error);
  metrics_->count_sent(bytes);
  if (error == asio::error::would_block) {
    awaits_room_ = true;
    socket_.async_wait(Socket::wait_write, [self = shared_from_this()](boost::system::error_code /*error*/) {
      self->write_more();
    });
  } else if (error) {
    // The read still brings what the client said last, such as its goodbye, and then fails too.
    queue_.messages.clear();
    queue_.offset = 0;
    queue_.is_abandoned = true;
  }
  return bytes;
}

void Peer::hang_up() {
  boost::system::error_code ignored;
  ignored = socket_.close(ignored);
  if (closing_timer_) closing_timer_->cancel();
  ticket_.reset();
}

}  // namespace phalanx::server
