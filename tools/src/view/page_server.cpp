#include "page_server.hpp"

#include <httplib.h>

#include <charconv>
#include <limits>
#include <utility>

#include "manifest.hpp"
#include "page_files.hpp"
#include "phalanx/sim/diagnostics.hpp"
#include "recording_scanner.hpp"
#include "stretch.hpp"

namespace phalanx::tools::view {
namespace {

bool is_wildcard(const std::string& host) { return host == "0.0.0.0" || host == "::"; }

bool is_numeric_host(const std::string& host) {
  in6_addr parsed{};
  return ::inet_pton(AF_INET, host.c_str(), &parsed) == 1 ||
         ::inet_pton(AF_INET6, host.c_str(), &parsed) == 1;
}

/// Another site can point a name of its own at this machine and so read the recording, unless the name is
/// refused. The port does not count, so that it may be forwarded.
bool is_own_host(const std::string& header, const std::string& listening) {
  auto address = client::parse_address(header);
  if (!address) address = client::parse_address(header + ":80");
  return address && (is_loopback(address->host) || address->host == listening ||
                     (is_wildcard(listening) && is_numeric_host(address->host)));
}

const char* content_type_of(std::string_view name) {
  if (name.ends_with(".js")) return "text/javascript; charset=utf-8";
  return name.ends_with(".css") ? "text/css; charset=utf-8" : "text/html; charset=utf-8";
}

void refuse_request(httplib::Response& response, int status, const std::string& message) {
  response.status = status;
  response.set_content(message, "text/plain; charset=utf-8");
}

class HttplibPageServer final : public PageServer, private httplib::Server {
 public:
  HttplibPageServer(RecordingFile recording, client::Address address)
      : address_(std::move(address)),
        recording_(std::move(recording)),
        stretch_ticks_(stretch_ticks_for(recording_.playback().state())),
        manifest_(describe_recording(recording_, stretch_ticks_)),
        watcher_(recording_.fork()) {
    set_pre_routing_handler([this](const httplib::Request& request, httplib::Response& response) {
      // Or httplib would cut answers up, and spend longer compressing them than sending them.
      auto& asked = const_cast<httplib::Request&>(request);
      asked.ranges.clear();
      asked.headers.erase("Accept-Encoding");
      answer(request, response);
      return HandlerResponse::Handled;
    });
    set_default_headers({{"Cache-Control", "no-store"},
                         {"Cross-Origin-Resource-Policy", "same-origin"},
                         {"X-Content-Type-Options", "nosniff"},
                         {"X-Frame-Options", "DENY"}});
    set_keep_alive_max_count(1);  // An idle connection would hold a thread.
    set_keep_alive_timeout(1);
    set_tcp_nodelay(true);
    // httplib's own choice is SO_REUSEPORT, with which a second viewer would silently share the port.
    set_socket_options([](socket_t listener) {
      const int on = 1;
      ::setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    });
  }

  ~HttplibPageServer() override { stop(); }

  sim::Result<> start() {
    errno = EADDRNOTAVAIL;  // A name that does not resolve sets none.
    int port = address_.port;
    if (port == 0) {
      port = bind_to_any_port(address_.host);
    } else if (!bind_to_port(address_.host, port)) {
      port = -1;
    }
    // httplib's queue is shorter than the number of connections that a browser opens at once.
    if (port < 0 || ::listen(svr_sock_, SOMAXCONN) != 0) {
      const std::string why = std::generic_category().message(errno);
      return sim::Error{"cannot listen on " + sim::quote(to_string(address_)) + ": " + why};
    }
    address_.port = static_cast<std::uint16_t>(port);
    thread_ = std::jthread([this] { listen_after_bind(); });
    while (!is_running()) std::this_thread::yield();  // Until then, `stop` would do nothing.
    return {};
  }

  [[nodiscard]] std::string url() const override {
    const std::string host = is_wildcard(address_.host) ? "localhost" : address_.host;
    return "http://" + client::to_string({host, address_.port}) + "/";
  }

  [[nodiscard]] std::optional<proto::Fault> fault() const override { return watcher_.overview().fault; }

 private:
  void answer(const httplib::Request& request, httplib::Response& response) {
    constexpr std::string_view stretch_path = "/stretch/";
    const std::string_view path = request.path == "/" ? "/index.html" : std::string_view(request.path);
    const auto file = path.starts_with('/') ? page_files().find(path.substr(1)) : page_files().end();
    response.status = 200;
    if (!is_own_host(request.get_header_value("Host"), address_.host)) {
      refuse_request(response, 403, "This viewer answers only at its own address.");
    } else if (request.method != "GET" && request.method != "HEAD") {
      refuse_request(response, 405, "This viewer takes only GET.");
    } else if (file != page_files().end()) {
      response.set_content(std::string(file->second), content_type_of(file->first));
    } else if (path == "/manifest") {
      response.set_content(manifest_, "application/json");
    } else if (path == "/overview") {
      response.set_content(watcher_.overview().json(recording_.path()), "application/json");
    } else if (path.starts_with(stretch_path)) {
      answer_stretch(path.substr(stretch_path.size()), response);
    } else {
      refuse_request(response, 404, "There is no such page.");
    }
  }

  /// A stretch stops short at the end or at a fault. The watcher is the one to say which.
  void answer_stretch(std::string_view number, httplib::Response& response) {
    std::int32_t index = -1;
    const char* const end = std::to_address(number.end());
    if (std::from_chars(std::to_address(number.begin()), end, index).ptr != end || index < 0 ||
        index > std::numeric_limits<std::int32_t>::max() / stretch_ticks_) {
      refuse_request(response, 404, "There is no such stretch.");
      return;
    }
    const std::scoped_lock lock(recording_mutex_);
    if (const auto stopped = recording_.try_seek(index * stretch_ticks_)) {
      refuse_request(response, 404, stopped->message);
      return;
    }
    StretchWriter stretch;
    stretch.add(recording_.playback());
    for (std::int32_t i = 1; i < stretch_ticks_ && recording_.playback().step(); ++i)
      stretch.add(recording_.playback());
    response.set_content(std::move(stretch).finish(), "application/octet-stream");
  }

  client::Address address_;
  std::mutex recording_mutex_;
  RecordingFile recording_;
  std::int32_t stretch_ticks_;
  std::string manifest_;
  RecordingScanner watcher_;
  std::jthread thread_;
};

}  // namespace

bool is_loopback(const std::string& host) {
  return host == "localhost" || host == "::1" || (host.starts_with("127.") && is_numeric_host(host));
}

sim::Result<std::unique_ptr<PageServer>> PageServer::open(RecordingFile recording,
                                                          const client::Address& address) {
  auto server = std::make_unique<HttplibPageServer>(std::move(recording), address);
  if (const sim::Result<> started = server->start(); !started) return started.error();
  return std::unique_ptr<PageServer>(std::move(server));
}

}  // namespace phalanx::tools::view
