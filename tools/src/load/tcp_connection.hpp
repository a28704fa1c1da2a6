#pragma once

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>

#include <array>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace phalanx::tools::load {

namespace asio = boost::asio;

/// One TCP connection. After `close`, or after `on_lost`, it calls nothing more.
class TcpConnection : public std::enable_shared_from_this<TcpConnection> {
 public:
  struct Listener {
    std::function<void()> on_open;
    /// Without it the connection never reads, and has the smallest window that the system allows.
    std::function<void(std::string_view)> on_bytes;
    std::function<void(const std::string&)> on_lost;
  };

  static std::shared_ptr<TcpConnection> open(asio::io_context& io, std::uint16_t port, Listener listener);
  TcpConnection(asio::io_context& io, Listener listener) : socket_(io), listener_(std::move(listener)) {}

  /// Writes without waiting: what the system does not take goes with the next call.
  void write(std::string_view bytes);
  void close();
  [[nodiscard]] bool is_backed_up() const { return !unsent_.empty(); }

 private:
  void begin();
  void read();
  /// Says whether the connection goes on after an operation with this outcome.
  bool survives(boost::system::error_code error);

  asio::ip::tcp::socket socket_;
  Listener listener_;
  std::array<char, 8192> incoming_{};
  std::string unsent_;
  bool is_open_ = false;
  bool is_closed_ = false;
};

}  // namespace phalanx::tools::load
