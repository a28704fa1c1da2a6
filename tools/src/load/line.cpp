#include "load/line.hpp"

namespace phalanx::tools::load {

using asio::ip::tcp;

std::shared_ptr<Line> Line::open(asio::io_context& io, std::uint16_t port, Listener listener) {
  auto line = std::make_shared<Line>(io, std::move(listener));
  line->socket_.open(tcp::v4());
  line->socket_.set_option(tcp::no_delay(true));
  line->socket_.non_blocking(true);
  if (!line->listener_.on_bytes) line->socket_.set_option(tcp::socket::receive_buffer_size(1));
  line->socket_.async_connect({asio::ip::address_v4::loopback(), port},
                              [line](boost::system::error_code error) {
                                if (line->survives(error)) line->begin();
                              });
  return line;
}

void Line::write(std::string_view bytes) {
  unsent_ += bytes;
  if (!is_open_ || unsent_.empty()) return;
  boost::system::error_code error;
  unsent_.erase(0, socket_.write_some(asio::buffer(unsent_), error));
  // A line that reads learns of the loss from that, after whatever the server said last.
  if (error != asio::error::would_block && !listener_.on_bytes) survives(error);
}

void Line::close() {
  is_open_ = false;
  is_closed_ = true;
  boost::system::error_code ignored;
  ignored = socket_.close(ignored);
}

void Line::begin() {
  is_open_ = true;
  if (listener_.on_bytes) read();
  listener_.on_open();
}

void Line::read() {
  socket_.async_read_some(asio::buffer(incoming_),
                          [self = shared_from_this()](boost::system::error_code error, std::size_t bytes) {
                            if (!self->survives(error)) return;
                            self->listener_.on_bytes({self->incoming_.data(), bytes});
                            if (self->is_open_) self->read();
                          });
}

bool Line::survives(boost::system::error_code error) {
  if (is_closed_) return false;
  if (!error) return true;
  close();
  listener_.on_lost(error.message());
  return false;
}

}  // namespace phalanx::tools::load
