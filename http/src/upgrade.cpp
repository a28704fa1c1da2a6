#include "phalanx/http/upgrade.hpp"

#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/websocket/rfc6455.hpp>
#include <openssl/evp.h>
#include <openssl/sha.h>

#include <array>
#include <utility>

namespace phalanx::http {
namespace {

using UpgradeHead = boost::beast::http::request_header<>;

/// A key is 16 bytes in base64.
constexpr std::size_t websocket_key_bytes = 24;

std::optional<std::string> joined_values(const UpgradeHead& head, const char* name) {
  std::optional<std::string> joined;
  for (auto [field, end] = head.equal_range(name); field != end; ++field)
    (joined ? joined->append(", ") : joined.emplace()).append(field->value());
  return joined;
}

std::string accepting_response(const std::string& key) {
  const std::string salted = key + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
  std::array<unsigned char, SHA_DIGEST_LENGTH> digest{};
  SHA1(reinterpret_cast<const unsigned char*>(salted.data()), salted.size(), digest.data());
  std::array<unsigned char, 32> base64{};
  const int length = EVP_EncodeBlock(base64.data(), digest.data(), SHA_DIGEST_LENGTH);
  return "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
         "Sec-WebSocket-Accept: " +
         std::string(base64.begin(), base64.begin() + length) + "\r\n\r\n";
}

Upgrade refused_upgrade(int status, std::string fault) {
  std::string response = refusal_response(status, fault);
  return {status, std::move(fault), std::move(response)};
}

Upgrade judge_upgrade(const UpgradeHead& head) {
  if (!boost::beast::websocket::is_upgrade(head)) {
    return refused_upgrade(426,
                           "this port takes a game's WebSocket clients, and serves no pages; a proxy must "
                           "speak HTTP/1.1 to it, and pass on the Upgrade and Connection headers");
  }
  if (joined_values(head, "Sec-WebSocket-Version") != "13")
    return refused_upgrade(426, "the Sec-WebSocket-Version must be 13");
  const std::string key = joined_values(head, "Sec-WebSocket-Key").value_or("");
  if (key.size() != websocket_key_bytes)
    return refused_upgrade(400, "the Sec-WebSocket-Key must be 16 bytes in base64");
  return {.response = accepting_response(key)};
}

}  // namespace

Upgrade read_upgrade(std::string_view head) {
  boost::beast::http::request_parser<boost::beast::http::empty_body> parser;
  parser.header_limit(static_cast<std::uint32_t>(head.size()));
  boost::system::error_code error;
  parser.put(boost::asio::buffer(head), error);
  if (error) return refused_upgrade(400, "the request is not HTTP: " + error.message());
  Upgrade upgrade = judge_upgrade(parser.get());
  upgrade.origin = joined_values(parser.get(), "Origin");
  upgrade.forwarded_for = joined_values(parser.get(), "X-Forwarded-For").value_or("");
  return upgrade;
}

std::string refusal_response(int status, std::string_view text) {
  const std::string phrase(obsolete_reason(boost::beast::http::int_to_status(status)));
  return "HTTP/1.1 " + std::to_string(status) + " " + phrase +
         (status == 426 ? "\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\nConnection: Upgrade, close"
                        : "\r\nConnection: close") +
         "\r\nContent-Type: text/plain; charset=utf-8\r\nX-Content-Type-Options: "
         "nosniff\r\nContent-Length: " +
         std::to_string(text.size() + 1) + "\r\n\r\n" + std::string(text) + "\n";
}

}  // namespace phalanx::http
