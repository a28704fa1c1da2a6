#include "static_pages.hpp"

#include "phalanx/sim/diagnostics.hpp"

namespace phalanx::tools::view {

namespace {

const char* content_type_of(std::string_view name) {
  if (name.ends_with(".js")) return "text/javascript; charset=utf-8";
  return name.ends_with(".css") ? "text/css; charset=utf-8" : "text/html; charset=utf-8";
}

}  // namespace

http::Response text_response(int status, const std::string& message) {
  return {status, message, "text/plain; charset=utf-8"};
}

http::Response file_response(const PageFiles& files, std::string_view name) {
  const auto file = files.find(name.empty() ? "index.html" : name);
  if (file == files.end()) return text_response(404, "There is no such page.");
  return {200, std::string(file->second), content_type_of(file->first)};
}

bool is_wildcard(const std::string& host) { return host == "0.0.0.0" || host == "::"; }

sim::Result<std::unique_ptr<http::Server>> open_page_server(
    const client::Address& address, std::function<http::Routing(const http::Request&)> route) {
  auto server = http::Server::open({.host = address.host,
                                    .port = address.port,
                                    .route = std::move(route),
                                    .error_response = text_response,
                                    .common_headers = {{"Cache-Control", "no-store"},
                                                       {"Cross-Origin-Resource-Policy", "same-origin"},
                                                       {"Referrer-Policy", "no-referrer"},
                                                       {"X-Content-Type-Options", "nosniff"},
                                                       {"X-Frame-Options", "DENY"}}});
  if (!server)
    return sim::Error{"cannot listen on " + sim::quote(to_string(address)) + ": " + server.error().message};
  return server;
}

}  // namespace phalanx::tools::view
