#include "phalanx/client/connection.hpp"

#include <asio/connect.hpp>
#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/steady_timer.hpp>
#include <asio/write.hpp>

#include <array>
#include <utility>

namespace phalanx::client {

using asio::ip::tcp;

class Connection::Link {
 public:
  Link(const Address& server, Options options, std::chrono::milliseconds patience)
      : session(std::move(options)), address_(to_string(server)) {
    resolver_.async_resolve(server.host, std::to_string(server.port),
                            [this](asio::error_code error, const auto& found) {
                              if (error) {
                                lose("cannot find " + address_ + ": " + error.message());
                              } else {
                                connect(found);
                              }
                            });
    join_timer_.expires_after(patience);
    join_timer_.async_wait([this](asio::error_code error) {
      if (!error && session.status().received_bytes == 0) lose(address_ + " did not answer in time");
    });
  }

  std::optional<Notice> poll(std::chrono::milliseconds wait) {
    const auto deadline = std::chrono::steady_clock::now() + wait;
    for (int reads = 0; reads < reads_past_deadline || std::chrono::steady_clock::now() < deadline; ++reads) {
      std::optional<Notice> notice = session.next();
      write();
      if (session.status().finished) close();
      if (notice || session.status().finished) return notice;
      // Reading only when the session has run dry leaves a slow client's backlog with TCP.
      read();
      io_.restart();
      if (io_.poll() == 0 && io_.run_one_until(deadline) == 0) break;
    }
    return std::nullopt;
  }

  Session session;

 private:
  /// Enough to get on with a large snapshot, while endless bytes cannot keep `poll` from returning.
  static constexpr int reads_past_deadline = 64;

  void connect(const tcp::resolver::results_type& found) {
    asio::async_connect(socket_, found, [this](asio::error_code error, const tcp::endpoint& /*peer*/) {
      if (error) {
        lose("cannot connect to " + address_ + ": " + error.message());
        return;
      }
      error = socket_.set_option(tcp::no_delay(true), error);
      open_ = true;
    });
  }

  void read() {
    if (!open_ || std::exchange(reading_, true)) return;
    socket_.async_read_some(asio::buffer(incoming_), [this](asio::error_code error, std::size_t bytes) {
      reading_ = false;
      session.receive({incoming_.data(), bytes});
      if (error) lose("lost the connection to " + address_ + ": " + error.message());
    });
  }

  // A failed write is left for the read to find, after whatever the server said last.
  void write() {
    if (!open_) return;
    if (writing_) io_.poll();
    if (writing_) return;
    outgoing_ = session.take_output();
    if (outgoing_.empty()) return;
    writing_ = true;
    asio::async_write(socket_, asio::buffer(outgoing_),
                      [this](asio::error_code /*error*/, std::size_t /*bytes*/) { writing_ = false; });
  }

  void lose(std::string why) {
    session.disconnect(std::move(why));
    close();
  }

  void close() {
    open_ = false;
    resolver_.cancel();
    asio::error_code ignored;
    ignored = socket_.close(ignored);
  }

  std::string address_;
  std::array<char, 65536> incoming_{};
  std::string outgoing_;
  asio::io_context io_{1};
  tcp::resolver resolver_{io_};
  tcp::socket socket_{io_};
  asio::steady_timer join_timer_{io_};
  bool open_ = false;
  bool reading_ = false;
  bool writing_ = false;
};

Connection::Connection(const Address& server, Options options, std::chrono::milliseconds patience)
    : link_(std::make_unique<Link>(server, std::move(options), patience)) {}
Connection::Connection(Connection&& other) noexcept = default;
Connection& Connection::operator=(Connection&& other) noexcept = default;
Connection::~Connection() = default;

std::optional<Notice> Connection::poll(std::chrono::milliseconds wait) { return link_->poll(wait); }
Session& Connection::session() { return link_->session; }
const Session& Connection::session() const { return link_->session; }

}  // namespace phalanx::client
