#pragma once

#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/steady_timer.hpp>
#include <asio/strand.hpp>

#include <array>
#include <deque>
#include <functional>
#include <memory>
#include <string_view>

#include "phalanx/server/outbox.hpp"

namespace phalanx::server {

using Strand = asio::strand<asio::io_context::executor_type>;
using Socket = asio::ip::tcp::socket;

inline Time real_time() { return std::chrono::steady_clock::now(); }

/// A socket and its queue, on the strand of whoever owns it.
class Peer : public std::enable_shared_from_this<Peer> {
 public:
  /// None is called after `close` or `release`.
  struct Handlers {
    std::function<void(std::string_view)> received;
    std::function<void(std::size_t)> sent;
    std::function<void()> gone;
  };

  Peer(Socket socket, const Strand& strand, Handlers handlers);

  void start() { read(); }
  void send(Bytes bytes);
  /// Gives what is queued a moment to arrive.
  void close();
  /// Only from within `received`, and before any `send`.
  Socket release();

 private:
  void read();
  void write();
  void drop();

  Socket socket_;
  Strand strand_;
  asio::steady_timer grace_timer_;
  Handlers handlers_;
  std::array<char, 4096> incoming_{};
  std::deque<Bytes> queue_;
  bool is_writing_ = false;
  bool is_owned_ = true;
};

}  // namespace phalanx::server
