#include "page_server.hpp"

#include <arpa/inet.h>

#include <charconv>
#include <limits>
#include <mutex>
#include <utility>
#include <vector>

#include "page_files.hpp"
#include "phalanx/http/http.hpp"
#include "phalanx/server/admin_options.hpp"
#include "phalanx/sim/diagnostics.hpp"
#include "recording_scanner.hpp"
#include "stretch.hpp"
#include "view/json.hpp"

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
  return address && (server::is_loopback(address->host) || address->host == listening ||
                     (is_wildcard(listening) && is_numeric_host(address->host)));
}

const char* content_type_of(std::string_view name) {
  if (name.ends_with(".js")) return "text/javascript; charset=utf-8";
  return name.ends_with(".css") ? "text/css; charset=utf-8" : "text/html; charset=utf-8";
}

http::Response text_response(int status, const std::string& message) {
  return {status, message, "text/plain; charset=utf-8"};
}

class HttpPageServer final : public PageServer {
 public:
  HttpPageServer(RecordingFile recording, client::Address address)
      : address_(std::move(address)),
        recording_(std::move(recording)),
        stretch_ticks_(stretch_ticks_for(recording_.playback().state())),
        views_(teams_with_views(recording_.catalog(), recording_->state())),
        manifest_(describe_recording(recording_, stretch_ticks_, views_)),
        cells_(map_cells(recording_)),
        scanner_(recording_.fork()) {}

  sim::Result<> start() {
    auto server = http::Server::open({.host = address_.host,
                                      .port = address_.port,
                                      .route = std::bind_front(&HttpPageServer::route, this),
                                      .error_response = text_response,
                                      .common_headers = {{"Cache-Control", "no-store"},
                                                         {"Cross-Origin-Resource-Policy", "same-origin"},
                                                         {"X-Content-Type-Options", "nosniff"},
                                                         {"X-Frame-Options", "DENY"}}});
    if (!server)
      return sim::Error{"cannot listen on " + sim::quote(to_string(address_)) + ": " +
                        server.error().message};
    server_ = *std::move(server);
    return {};
  }

  [[nodiscard]] std::string url() const override {
    const std::string host = is_wildcard(address_.host) ? "localhost" : address_.host;
    return "http://" + client::to_string({host, server_->port()}) + "/";
  }

  [[nodiscard]] std::optional<proto::Fault> fault() const override { return scanner_.overview().fault; }

 private:
  http::Routing route(const http::Request& request) {
    if (!is_own_host(request.header("host"), address_.host))
      return text_response(403, "This viewer answers only at its own address.");
    if (request.method != "GET") return text_response(405, "This viewer takes only GET.");
    return http::Handler{std::bind_front(&HttpPageServer::answer, this)};
  }

  http::Response answer(const http::Request& request) {
    const std::string_view path = request.path == "/" ? "/index.html" : std::string_view(request.path);
    const auto file = path.starts_with('/') ? page_files().find(path.substr(1)) : page_files().end();
    if (file != page_files().end()) return {200, std::string(file->second), content_type_of(file->first)};
    if (path == "/manifest") return {200, manifest_};
    if (path == "/cells") return {200, cells_, "application/octet-stream"};
    if (path == "/overview") return {200, scanner_.overview().json(recording_.path())};
    for (std::size_t i = 0; i <= views_.size(); ++i) {
      const sim::Team team = i < views_.size() ? views_[i] : sim::Team::none;
      const std::string folder = "/" + stretch_folder(team);
      if (path.starts_with(folder)) return answer_stretch(team, path.substr(folder.size()));
    }
    return text_response(404, "There is no such page.");
  }

  /// A stretch stops short at the end or at a fault. The scanner is the one to say which.
  http::Response answer_stretch(sim::Team team, std::string_view number) {
    std::int32_t index = -1;
    const char* const end = std::to_address(number.end());
    if (std::from_chars(std::to_address(number.begin()), end, index).ptr != end || index < 0 ||
        index > std::numeric_limits<std::int32_t>::max() / stretch_ticks_) {
      return text_response(404, "There is no such stretch.");
    }
    const std::scoped_lock lock(recording_mutex_);
    if (const auto stopped = recording_.try_seek(index * stretch_ticks_))
      return text_response(404, stopped->message);
    StretchWriter stretch(team);
    stretch.add(recording_.playback());
    for (std::int32_t i = 1; i < stretch_ticks_ && recording_.playback().step(); ++i)
      stretch.add(recording_.playback());
    if (std::exchange(messages_read_at_bytes_, recording_.bytes()) != recording_.bytes())
      messages_ = proto::read_seat_messages(recording_.source());
    return {200, std::move(stretch).finish(messages_), "application/octet-stream"};
  }

  client::Address address_;
  std::mutex recording_mutex_;
  RecordingFile recording_;
  /// These are read again only when the file has grown.
  std::vector<proto::SeatMessage> messages_;
  std::uint64_t messages_read_at_bytes_ = 0;
  std::int32_t stretch_ticks_;
  std::vector<sim::Team> views_;
  std::string manifest_;
  std::string cells_;
  RecordingScanner scanner_;
  /// The server comes last, so that its threads end before what they use.
  std::unique_ptr<http::Server> server_;
};

}  // namespace

sim::Result<std::unique_ptr<PageServer>> PageServer::open(RecordingFile recording,
                                                          const client::Address& address) {
  auto server = std::make_unique<HttpPageServer>(std::move(recording), address);
  if (const sim::Result<> started = server->start(); !started) return started.error();
  return std::unique_ptr<PageServer>(std::move(server));
}

}  // namespace phalanx::tools::view
