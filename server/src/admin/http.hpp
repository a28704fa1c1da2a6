#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <variant>

#include "disk/files.hpp"

namespace phalanx::server {

struct HttpAnswer {
  int status = 200;
  std::string body;
  std::string content_type = "application/json";
  std::map<std::string, std::string> headers;
  /// Sent in place of the body, as long as it is when the answer begins.
  std::shared_ptr<const Descriptor> file;
};

/// `code` is for programs and never changes; `message` is for people.
HttpAnswer http_error(int status, std::string_view code, std::string_view message);

struct HttpRequest {
  std::string method;
  /// Decoded.
  std::string path;
  std::multimap<std::string, std::string> query;
  /// By their names in lower case. Of a header that is repeated, the first.
  std::map<std::string, std::string> headers;
  /// Gives the body, or the answer that refuses it. Nothing of the body is kept before this call.
  std::function<std::variant<std::string, HttpAnswer>(std::size_t max_bytes)> read_body;

  /// Empty if there is none.
  [[nodiscard]] std::string header(const std::string& name) const {
    const auto found = headers.find(name);
    return found == headers.end() ? std::string() : found->second;
  }
};

/// Serves HTTP/1.1 on threads of its own until it is destroyed, within limits of size and time.
class HttpServer {
 public:
  using Handler = std::function<HttpAnswer(const HttpRequest&)>;

  /// No handler may ask for a longer body.
  static constexpr std::size_t max_body_bytes = std::size_t{32} << 20U;

  /// `patience` is for the head of a request, and for each write. A body may take six times as long.
  static sim::Result<std::unique_ptr<HttpServer>> open(const std::string& host, std::uint16_t port,
                                                       std::chrono::milliseconds patience, Handler handler);

  virtual ~HttpServer() = default;
  [[nodiscard]] virtual std::uint16_t port() const = 0;
};

}  // namespace phalanx::server
