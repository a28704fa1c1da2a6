#include "shell/peer.hpp"

#include <asio/bind_executor.hpp>
#include <asio/write.hpp>

#include <algorithm>
#include <utility>
#include <vector>

namespace phalanx::server {
namespace {

constexpr std::chrono::seconds closing_grace{2};
constexpr std::size_t most_messages_a_write = 64;

}  // namespace

Peer::Peer(Socket socket, const Strand& strand, Handlers handlers)
    : socket_(std::move(socket)), strand_(strand), grace_timer_(strand), handlers_(std::move(handlers)) {}

void Peer::send(Bytes bytes) {
  queue_.push_back(std::move(bytes));
  write();
}

// Closing with unread input would reset the connection, and the client could lose the reason. So
// `write` shuts down our side, and `read` goes on until the client has closed its own.
void Peer::close() {
  is_owned_ = false;
  if (!socket_.is_open()) return;
  grace_timer_.expires_after(closing_grace);
  grace_timer_.async_wait([self = shared_from_this()](asio::error_code /*error*/) { self->drop(); });
  write();
}

Socket Peer::release() {
  is_owned_ = false;
  return std::move(socket_);
}

void Peer::read() {
  auto on_read = [self = shared_from_this()](asio::error_code error, std::size_t bytes) {
    if (error) {
      self->drop();
      return;
    }
    if (self->is_owned_) self->handlers_.received({self->incoming_.data(), bytes});
    if (self->socket_.is_open()) self->read();
  };
  socket_.async_read_some(asio::buffer(incoming_), asio::bind_executor(strand_, std::move(on_read)));
}

void Peer::write() {
  if (is_writing_ || !socket_.is_open()) return;
  if (queue_.empty()) {
    asio::error_code ignored;
    if (!is_owned_) ignored = socket_.shutdown(Socket::shutdown_send, ignored);
    return;
  }
  is_writing_ = true;
  std::vector<asio::const_buffer> buffers(std::min(queue_.size(), most_messages_a_write));
  for (std::size_t i = 0; i < buffers.size(); ++i) buffers[i] = asio::buffer(*queue_[i]);
  auto on_written = [self = shared_from_this(), count = std::ssize(buffers)](asio::error_code error,
                                                                             std::size_t bytes) {
    self->is_writing_ = false;
    self->queue_.erase(self->queue_.begin(), self->queue_.begin() + count);
    if (error) self->drop();
    if (self->is_owned_) self->handlers_.sent(bytes);
    self->write();
  };
  asio::async_write(socket_, buffers, asio::bind_executor(strand_, std::move(on_written)));
}

void Peer::drop() {
  asio::error_code ignored;
  ignored = socket_.close(ignored);
  grace_timer_.cancel();
  if (std::exchange(is_owned_, false)) handlers_.gone();
}

}  // namespace phalanx::server
