#include "admin/http.hpp"

#include <netinet/tcp.h>
#include <sys/eventfd.h>

#include <cctype>
#include <thread>
#include <utility>
#include <vector>

#include "admin/http_stream.hpp"
#include "phalanx/sim/diagnostics.hpp"
#include "store/result_json.hpp"

namespace phalanx::server {
namespace {

constexpr std::size_t http_threads = 16;
constexpr std::size_t max_head_bytes = 16'384;
constexpr std::size_t max_url_path_bytes = 512;
/// Leaves room for the sizes of a body's chunks.
constexpr std::size_t max_wire_body_bytes = 2 * HttpServer::max_body_bytes;
constexpr int body_patience = 6;
constexpr std::size_t download_chunk_bytes = 65'536;

std::variant<std::string, HttpAnswer> read_http_body(const httplib::Request& request,
                                                     const httplib::ContentReader* reader,
                                                     std::size_t max_bytes) {
  if (reader == nullptr) return std::string();
  if (request.has_header("Content-Encoding") || request.is_multipart_form_data()) {
    return http_error(415, "unsupported_media_type", "the body must be plain JSON, with no Content-Encoding");
  }
  std::string body;
  bool fits = request.get_header_value<std::uint64_t>("Content-Length") <= max_bytes;
  const auto take = [&](const char* bytes, std::size_t size) {
    fits = body.size() + size <= max_bytes;
    if (fits) body.append(bytes, size);
    return fits;
  };
  if (fits && (*reader)(take)) return body;
  if (fits) return http_error(400, "bad_request", "the body was cut short, or did not come in time");
  return http_error(413, "body_too_large", "the body may have " + std::to_string(max_bytes >> 20U) + " MiB");
}

HttpRequest from_httplib(const httplib::Request& request, const httplib::ContentReader* reader) {
  HttpRequest ours{request.method == "HEAD" ? "GET" : request.method, request.path, request.params};
  for (const auto& [written, value] : request.headers) {
    std::string name = written;
    for (char& letter : name) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    ours.headers.emplace(std::move(name), value);
  }
  ours.read_body = [&request, reader](std::size_t max_bytes) {
    return read_http_body(request, reader, max_bytes);
  };
  return ours;
}

void to_httplib(HttpAnswer answer, httplib::Response& response) {
  response.status = answer.status;
  for (const auto& [name, value] : answer.headers) response.set_header(name, value);
  const off_t file_bytes = answer.file ? ::lseek(answer.file->get(), 0, SEEK_END) : 0;
  if (file_bytes <= 0) {
    response.set_content(answer.body, answer.content_type);
    return;
  }
  response.set_content_provider(
      static_cast<std::size_t>(file_bytes), answer.content_type,
      [file = std::move(answer.file)](std::size_t offset, std::size_t left, httplib::DataSink& sink) {
        std::string chunk(std::min(left, download_chunk_bytes), '\0');
        const ssize_t size = ::pread(file->get(), chunk.data(), chunk.size(), static_cast<off_t>(offset));
        return size > 0 && sink.write(chunk.data(), static_cast<std::size_t>(size));
      });
}

/// httplib parses and answers. The threads take connections themselves, so that those which wait do so in
/// the kernel's bounded queue. Each connection has one request: an idle one then holds no thread, and the
/// unread body of a refused request can never be taken for the next.
class BoundedServer final : public HttpServer, private httplib::Server {
 public:
  BoundedServer(std::chrono::milliseconds patience, HttpServer::Handler handler)
      : patience_(patience), handler_(std::move(handler)) {
    set_pre_routing_handler([this](const httplib::Request& request, httplib::Response& response) {
      // Only a route's handler is given a body's reader.
      const bool has_body = request.method == "POST" || request.method == "PUT";
      if (has_body && request.path.size() <= max_url_path_bytes) return HandlerResponse::Unhandled;
      to_httplib(handler_(from_httplib(request, nullptr)), response);
      return HandlerResponse::Handled;
    });
    const HandlerWithContentReader with_body = [this](const auto& request, auto& response,
                                                      const auto& reader) {
      to_httplib(handler_(from_httplib(request, &reader)), response);
    };
    Post(R"([\s\S]*)", with_body).Put(R"([\s\S]*)", with_body);
    set_error_handler(httplib::Server::Handler([](const httplib::Request&, httplib::Response& response) {
      if (!response.body.empty()) return;
      to_httplib(http_error(400, "bad_request", "the request is malformed, too long or too slow"), response);
    }));
    set_default_headers(
        {{"Accept-Ranges", "none"}, {"Cache-Control", "no-store"}, {"X-Content-Type-Options", "nosniff"}});
    set_tcp_nodelay(true);
    // httplib's own choice is SO_REUSEPORT, with which a second server would silently share the port.
    set_socket_options([](socket_t listener) {
      const int on = 1;
      ::setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    });
  }

  ~BoundedServer() override {
    ::eventfd_write(stop_.get(), 1);
    if (port_ <= 0) return;
    const Descriptor listener(svr_sock_.exchange(INVALID_SOCKET));
    ::shutdown(listener.get(), SHUT_RDWR);
    threads_.clear();
  }

  sim::Result<> start(const std::string& host, std::uint16_t port) {
    errno = EADDRNOTAVAIL;  // A name that does not resolve sets none.
    if (port == 0) port_ = bind_to_any_port(host);
    if (port != 0 && bind_to_port(host, port)) port_ = port;
    // httplib's queue is 5 connections long.
    if (port_ <= 0 || !stop_ || ::listen(svr_sock_, SOMAXCONN) != 0) {
      return error_from_errno("listen on " + sim::quote(host) + ", port " + std::to_string(port));
    }
    while (threads_.size() < http_threads) threads_.emplace_back([this] { take_connections(); });
    return {};
  }

  [[nodiscard]] std::uint16_t port() const override { return static_cast<std::uint16_t>(port_); }

 private:
  void take_connections() {
    for (int listener = svr_sock_; listener != INVALID_SOCKET; listener = svr_sock_) {
      if (const int socket = ::accept4(listener, nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC);
          socket >= 0) {
        serve(socket);
      } else {
        pollfd stop{stop_.get(), POLLIN, 0};
        ::poll(&stop, 1, 50);  // Out of descriptors, most likely.
      }
    }
  }

  void serve(int socket) {
    BoundedStream stream(socket, stop_.get(), patience_);
    stream.allow(max_head_bytes, patience_);
    bool is_closed = false;
    const auto after_head = [&](httplib::Request& request) {
      stream.allow(max_wire_body_bytes, patience_ * body_patience);
      // Or httplib would cut and compress answers, and wait for the end of a body that has no length.
      request.ranges.clear();
      request.headers.erase("Accept-Encoding");
      if (!request.has_header("Content-Length")) request.set_header("Content-Length", "0");
    };
    try {
      process_request(stream, true, is_closed, after_head);
    } catch (const std::exception&) {
      return;  // Whatever httplib throws costs this connection, and not the process.
    }
    stream.finish(max_wire_body_bytes, patience_ / 5);
  }

  std::chrono::milliseconds patience_;
  HttpServer::Handler handler_;
  Descriptor stop_{::eventfd(0, EFD_CLOEXEC)};
  int port_ = 0;
  std::vector<std::jthread> threads_;
};

}  // namespace

HttpAnswer http_error(int status, std::string_view code, std::string_view message) {
  return {status, json_line({{"error", {{"code", code}, {"message", message}}}})};
}

sim::Result<std::unique_ptr<HttpServer>> HttpServer::open(const std::string& host, std::uint16_t port,
                                                          std::chrono::milliseconds patience,
                                                          Handler handler) {
  auto server = std::make_unique<BoundedServer>(patience, std::move(handler));
  if (const sim::Result<> started = server->start(host, port); !started) return started.error();
  return std::unique_ptr<HttpServer>(std::move(server));
}

}  // namespace phalanx::server
