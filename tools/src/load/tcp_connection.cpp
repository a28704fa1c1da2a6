#include "load/tcp_connection.hpp"

namespace phalanx::tools::load {

using asio::ip::tcp;

std::shared_ptr<TcpConnection> TcpConnection::open(asio::io_context& io, std::uint16_t port,
                                                   Listener listener) {
  auto connection = std::make_shared<TcpConnection>(io, std::move(listener));
  connection->socket_.open(tcp::v4());
  connection->socket_.set_option(tcp::no_delay(true));
  connection->socket_.non_blocking(true);
  if (!connection->listener_.on_bytes) connection->socket_.set_option(tcp::socket::receive_buffer_size(1));
  connection->socket_.async_connect({asio::ip::address_v4::loopback(), port},
                                    [connection](boost::system::error_code error) {
                                      if (connection->survives(error)) connection->begin();
                                    });
  return connection;
}

void TcpConnection::write(std::string_view bytes) {
  unsent_ += bytes;
  if (!is_open_ || unsent_.empty()) return;
  boost::system::error_code error;
  unsent_.erase(0, socket_.write_some(asio::buffer(unsent_), error));
  // A connection that reads learns of the loss from that, after whatever the server said last.
  if (error != asio::error::would_block && !listener_.on_bytes) survives(error);
}

void TcpConnection::close() {
  is_open_ = false;
  is_closed_ = true;
  boost::system::error_code ignored;
  ignored = socket_.close(ignored);
}

void TcpConnection::begin() {
  is_open_ = true;
  if (listener_.on_bytes) read();
  listener_.on_open();
}

void TcpConnection::read() {
  socket_.async_read_some(asio::buffer(incoming_),
                          [self = shared_from_this()](boost::system::error_code error, std::size_t bytes) {
                            if (!self->survives(error)) return;
                            self->listener_.on_bytes({self->incoming_.data(), bytes});
                            if (self->is_open_) self->read();
                          });
}

bool TcpConnection::survives(boost::system::error_code error) {
  if (is_closed_) return false;
  if (!error) return true;
  close();
  listener_.on_lost(error.message());
  return false;
}

}  // namespace phalanx::tools::load
