#include "shell/peer.hpp"

#include <algorithm>
#include <span>
#include <utility>

namespace phalanx::server {
namespace {

constexpr std::chrono::seconds closing_grace{2};
constexpr std::size_t most_messages_a_write = 32;
constexpr std::size_t tls_record_bytes = 16'384;
constexpr std::size_t most_discarded_bytes = std::size_t{256} << 10U;
/// Only a client that provokes TLS's own answers and reads none gets here.
constexpr std::size_t most_encrypted_bytes = std::size_t{256} << 10U;

}  // namespace

Peer::Peer(ClientId id, Socket socket, std::unique_ptr<TlsSession> tls, ConnectionLimiter::Ticket ticket,
           Metrics& metrics)
    : id_(id),
      socket_(std::move(socket)),
      tls_(std::move(tls)),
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
  auto peer = std::make_shared<Peer>(id_, std::move(moved), std::move(tls_), std::move(ticket_), *metrics_);
  peer->encrypted_ = std::move(encrypted_);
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
  if (!tls_) {
    if (owner_ != nullptr) owner_->received(id_, bytes);
    return;
  }
  std::string plain;
  const bool goes_on = tls_->decrypt(bytes, plain, encrypted_) && encrypted_.size() < most_encrypted_bytes;
  const std::size_t sent = flush();
  if (!goes_on) hang_up();
  if (owner_ != nullptr && sent > 0) owner_->sent(id_, sent);
  if (owner_ != nullptr && !plain.empty()) owner_->received(id_, plain);
}

std::size_t Peer::flush() {
  if (awaits_room_ || !socket_.is_open()) return 0;
  const std::size_t bytes = tls_ ? write_encrypted() : write_plain();
  if (closing_timer_ && queue_.empty() && encrypted_.empty()) {
    boost::system::error_code ignored;
    ignored = socket_.shutdown(Socket::shutdown_send, ignored);
  }
  return bytes;
}

template <class Buffers>
std::size_t Peer::write(const Buffers& buffers) {
  boost::system::error_code error;
  const std::size_t bytes = socket_.write_some(buffers, error);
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
    queue_.clear();
    written_bytes_ = 0;
    encrypted_.clear();
  }
  return bytes;
}

std::size_t Peer::write_plain() {
  std::size_t total = 0;
  while (!queue_.empty()) {
    std::array<asio::const_buffer, most_messages_a_write> room;
    const std::span buffers(room.data(), std::min(queue_.size(), room.size()));
    for (std::size_t i = 0; i < buffers.size(); ++i) buffers[i] = asio::buffer(*queue_[i]);
    buffers[0] += written_bytes_;
    const std::size_t bytes = buffers.size() == 1 ? write(buffers[0]) : write(buffers);
    if (bytes == 0) break;
    pop(bytes);
    total += bytes;
  }
  return total;
}

// One record at a time, so that what waits is still shared with the other clients, and is counted.
std::size_t Peer::write_encrypted() {
  std::size_t total = 0;
  for (;;) {
    if (encrypted_.empty() && tls_->is_established()) {
      std::string plain;
      while (!queue_.empty() && plain.size() < tls_record_bytes) {
        const std::size_t before = plain.size();
        plain.append(*queue_.front(), written_bytes_, tls_record_bytes - before);
        pop(plain.size() - before);
      }
      total += plain.size();
      if (plain.empty() && closing_timer_) tls_->say_goodbye(encrypted_);
      if (!plain.empty() && !tls_->encrypt(plain, encrypted_)) hang_up();
    }
    const std::size_t bytes = encrypted_.empty() ? 0 : write(asio::buffer(encrypted_));
    if (bytes == 0) return total;
    encrypted_.erase(0, bytes);
  }
}

void Peer::pop(std::size_t bytes) {
  written_bytes_ += bytes;
  while (!queue_.empty() && written_bytes_ >= queue_.front()->size()) {
    written_bytes_ -= queue_.front()->size();
    queue_.pop_front();
  }
}

void Peer::hang_up() {
  boost::system::error_code ignored;
  ignored = socket_.close(ignored);
  if (closing_timer_) closing_timer_->cancel();
  ticket_.reset();
}

}  // namespace phalanx::server
