#include "shell/peer.hpp"

#include <utility>

namespace phalanx::server {
namespace {

constexpr std::chrono::seconds closing_grace{2};
constexpr std::size_t most_messages_a_write = 32;
constexpr std::size_t most_discarded_bytes = std::size_t{256} << 10U;

}  // namespace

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

void Peer::start(Owner* owner) {
  owner_ = owner;
  read();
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

std::shared_ptr<Peer> Peer::move_to(asio::io_context& io) {
  owner_ = nullptr;
  boost::system::error_code error;
  Socket moved(io);
  const asio::ip::tcp protocol = socket_.local_endpoint(error).protocol();
  if (!error) {
    const int descriptor = socket_.release();
    if (moved.assign(protocol, descriptor, error)) ::close(descriptor);
  }
  auto peer =
      std::make_shared<Peer>(id_, std::move(moved), std::move(transport_), std::move(ticket_), *metrics_);
  hang_up();
  return peer;
}

// Every end of a connection shows here as an error, so this is the one place that tells the owner.
void Peer::read() {
  auto on_read = [self = shared_from_this()](boost::system::error_code error, std::size_t bytes) {
    if (error) {
      self->hang_up();
      if (Owner* owner = std::exchange(self->owner_, nullptr)) owner->gone(self->id_);
      return;
    }
    self->take({self->incoming_.data(), bytes});
    if (self->discarded_bytes_ < most_discarded_bytes) self->read();
  };
  socket_.async_read_some(asio::buffer(incoming_), std::move(on_read));
}

void Peer::take(std::string_view bytes) {
  metrics_->count_received(bytes.size());
  if (owner_ == nullptr) discarded_bytes_ += bytes.size();
  std::string scratch;
  const Transport::Decoded decoded = transport_->decode(bytes, scratch);
  const std::size_t sent = decoded.needs_flush ? flush() : 0;
  if (decoded.has_ended) hang_up();
  if (owner_ != nullptr && sent > 0) owner_->sent(id_, sent);
  if (owner_ != nullptr && !decoded.payload.empty()) owner_->received(id_, decoded.payload);
}

std::size_t Peer::flush() {
  if (awaits_room_ || !socket_.is_open()) return 0;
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
  } else if (is_closing && !awaits_room_ && queue_.messages.empty()) {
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
      self->awaits_room_ = false;
      const std::size_t sent = self->flush();
      if (self->owner_ != nullptr && sent > 0) self->owner_->sent(self->id_, sent);
    });
  } else if (error) {
    // The read still brings what the client said last, such as its goodbye, and then fails too.
    queue_.messages.clear();
    queue_.offset = 0;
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
