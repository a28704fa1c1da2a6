#pragma once

#include <boost/asio/ssl.hpp>
#include <boost/beast/core.hpp>
#include <boost/beast/websocket.hpp>
#include <boost/beast/websocket/ssl.hpp>

#include <variant>

#include "shell_harness.hpp"
#include "websocket_frames.hpp"

namespace phalanx::testing {

namespace websocket = boost::beast::websocket;

inline v1::ClientMessage spectator_hello() {
  v1::ClientMessage hello = mirror_hello();
  hello.mutable_hello()->mutable_spectator();
  return hello;
}

/// Beast's client, which shares no code with the server's frames. Each call waits until it is done.
class WebSocketClient {
 public:
  using Headers = std::vector<std::pair<std::string, std::string>>;

  struct Ending {
    /// The last message, if that was a refusal.
    v1::Refusal refusal;
    /// This is 0 if the connection did not close by WebSocket's rules.
    int code = 0;
    std::string reason;
  };

  WebSocketClient(std::uint16_t port, bool has_tls, const Headers& headers = {}) {
    if (has_tls) stream_.emplace<Secure>(io_, tls_);
    std::visit(
        [&](auto& stream) {
          boost::beast::get_lowest_layer(stream).connect({asio::ip::address_v4::loopback(), port});
          if (auto* secure = std::get_if<Secure>(&stream_))
            secure->next_layer().handshake(asio::ssl::stream_base::client);
          stream.binary(true);
          stream.auto_fragment(false);
          stream.control_callback([this](websocket::frame_type kind, boost::beast::string_view payload) {
            if (kind == websocket::frame_type::pong) pongs.emplace_back(payload);
          });
          stream.set_option(websocket::stream_base::decorator([headers](websocket::request_type& request) {
            for (const auto& [name, value] : headers) request.insert(name, value);
          }));
          websocket::response_type response;
          boost::system::error_code error;
          stream.handshake(response, "127.0.0.1", "/any/path?at=all", error);
          is_open = !error;
        },
        stream_);
  }

  void send(std::string_view message) {
    std::visit([&](auto& stream) { stream.write(asio::buffer(message), last_write_); }, stream_);
  }
  void send(const v1::ClientMessage& message) { send(message.SerializeAsString()); }
  /// For frames that Beast would not make.
  void send_raw(std::string_view bytes) {
    std::visit([&](auto& stream) { asio::write(stream.next_layer(), asio::buffer(bytes)); }, stream_);
  }

  /// Gives nothing once the connection has ended.
  std::optional<std::string> receive() {
    std::string message;
    auto buffer = asio::dynamic_buffer(message);
    std::visit(
        [&](auto& stream) {
          stream.read(buffer, last_read_);
          EXPECT_TRUE(last_read_ || stream.got_binary());
        },
        stream_);
    return last_read_ ? std::nullopt : std::optional(message);
  }

  /// Reads up to a message of this kind, and gives an empty one if none comes.
  v1::ServerMessage await(v1::ServerMessage::BodyCase kind) {
    v1::ServerMessage message;
    while (const auto bytes = receive()) {
      if (message.ParseFromString(*bytes) && message.body_case() == kind) return message;
    }
    return {};
  }

  bool join(const v1::ClientMessage& hello = spectator_hello()) {
    send(hello);
    return await(v1::ServerMessage::kWelcome).has_welcome();
  }

  Ending ending() {
    v1::ServerMessage last;
    while (const auto bytes = receive()) EXPECT_TRUE(last.ParseFromString(*bytes));
    const auto close = std::visit([](auto& stream) { return stream.reason(); }, stream_);
    return {last.refusal(), last_read_ == websocket::error::closed ? close.code : 0, close.reason.c_str()};
  }

  /// Says whether the server answered the close.
  bool close() {
    boost::system::error_code error;
    std::visit([&](auto& stream) { stream.close(websocket::close_code::going_away, error); }, stream_);
    return !error && std::visit([](auto& stream) { return stream.reason().code; }, stream_) ==
                         websocket::close_code::going_away;
  }

  /// Carries the client library's messages until its last notice.
  Played play(client::Options options) {
    options.timing.silence = 120s;
    client::Session session(std::move(options));
    proto::FrameReader output;
    Notices notices;
    while (true) {
      while (auto notice = session.next(std::chrono::steady_clock::now()))
        notices.list.push_back(*std::move(notice));
      if (session.take_request() == client::Request::connect) session.connected();
      output.feed(session.take_output());
      for (auto frame = *output.next(); frame; frame = *output.next()) send(*frame);
      const auto message = session.status().finished ? std::nullopt : receive();
      if (!message) return {session.status(), notices};
      std::string frame;
      proto::append_frame(frame, *message);
      session.receive(frame);
    }
  }

  bool is_open = false;
  std::vector<std::string> pongs;

 private:
  using Plain = websocket::stream<asio::ip::tcp::socket, /*deflateSupported=*/false>;
  using Secure = websocket::stream<asio::ssl::stream<asio::ip::tcp::socket>, /*deflateSupported=*/false>;

  asio::io_context io_;
  asio::ssl::context tls_{asio::ssl::context::tls_client};
  std::variant<Plain, Secure> stream_{std::in_place_type<Plain>, io_};
  boost::system::error_code last_read_;
  boost::system::error_code last_write_;
};

}  // namespace phalanx::testing
