#include "page_server.hpp"

#include <arpa/inet.h>

#include <utility>

#include "phalanx/server/admin_options.hpp"
#include "recording_site.hpp"
#include "static_pages.hpp"

namespace phalanx::tools::view {
namespace {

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

class HttpPageServer final : public PageServer {
 public:
  HttpPageServer(RecordingFile recording, client::Address address)
      : address_(std::move(address)), site_(std::move(recording)) {}

  sim::Result<> start() {
    auto server = open_page_server(address_, std::bind_front(&HttpPageServer::route, this));
    if (!server) return server.error();
    server_ = *std::move(server);
    return {};
  }

  [[nodiscard]] std::string url() const override {
    const std::string host = is_wildcard(address_.host) ? "localhost" : address_.host;
    return "http://" + client::to_string({host, server_->port()}) + "/";
  }

  [[nodiscard]] std::optional<proto::Fault> fault() const override { return site_.fault(); }

 private:
  http::Routing route(const http::Request& request) {
    if (!is_own_host(request.header("host"), address_.host))
      return text_response(403, "This viewer answers only at its own address.");
    if (request.method != "GET") return text_response(405, "This viewer takes only GET.");
    if (!request.path.starts_with('/')) return text_response(404, "There is no such page.");
    return http::Handler{[this](const http::Request& asked) { return site_.answer(asked.path.substr(1)); }};
  }

  client::Address address_;
  RecordingSite site_;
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
