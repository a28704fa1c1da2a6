#include "admin/admin.hpp"

#include <algorithm>
#include <utility>

#include "admin/body.hpp"
#include "admin/create_request.hpp"
#include "admin/guard.hpp"
#include "admin/handlers.hpp"

namespace phalanx::server {
namespace {

using handlers::invalid_request;

/// What stands in a path for the pattern's `{...}`, if the path fits.
std::optional<std::string_view> fit_path(std::string_view pattern, std::string_view path) {
  const std::size_t open = pattern.find('{');
  if (open == std::string_view::npos)
    return path == pattern ? std::optional(std::string_view()) : std::nullopt;
  if (!path.starts_with(pattern.substr(0, open))) return std::nullopt;
  const std::string_view name = path.substr(open, path.find('/', open) - open);
  if (name.empty() || path.substr(open + name.size()) != pattern.substr(pattern.find('}') + 1))
    return std::nullopt;
  return name;
}

HttpAnswer no_route(const HttpRequest& request) {
  std::string methods;
  for (const AdminRoute& route : admin_routes()) {
    if (fit_path(route.path, request.path)) methods.append(methods.empty() ? "" : ", ").append(route.method);
  }
  if (methods.empty()) return http_error(404, "no_such_route", "there is no such path; see /v1/openapi.json");
  HttpAnswer answer = http_error(405, "method_not_allowed", "this path takes " + methods);
  answer.headers["Allow"] = methods;
  return answer;
}

std::variant<sim::Node, HttpAnswer> read_call_input(const HttpRequest& request, const AdminRoute& route) {
  sim::Node query;
  for (const auto& [key, value] : request.query) {
    if (query.find(key) != nullptr) return invalid_request({sim::quote(key) + " is given twice"});
    query.set(key, sim::Node::make_text(value));
  }
  if (route.method == "GET") return query;
  if (!query.children.empty())
    return invalid_request({"unknown key " + sim::quote(query.children[0].key) + " in the query"});

  std::variant<std::string, HttpAnswer> body = request.read_body(route.max_body_bytes);
  if (HttpAnswer* refusal = std::get_if<HttpAnswer>(&body)) return std::move(*refusal);
  const std::string& text = std::get<std::string>(body);
  if (std::optional<HttpAnswer> refusal = refuse_other_than_json(request); refusal && !text.empty())
    return *std::move(refusal);
  sim::Result<sim::Node> document = parse_body(text);
  if (!document) return invalid_request(document.error());
  return *std::move(document);
}

class HttpAdmin final : public Admin {
 public:
  HttpAdmin(AdminOptions options, const Surroundings& around)
      : options_(std::move(options)), around_(around), packs_(options_, *around.registry) {}

  sim::Result<> listen() {
    auto server = HttpServer::open(options_.host, options_.port, options_.patience,
                                   [this](const HttpRequest& request) { return answer(request); });
    if (!server) return server.error();
    server_ = *std::move(server);
    return {};
  }

  [[nodiscard]] std::uint16_t port() const override { return server_->port(); }

 private:
  HttpAnswer answer(const HttpRequest& request) {
    try {
      return dispatch(request);
    } catch (const std::exception& error) {
      around_.host->log(true, std::string("an admin request failed: ") + error.what());
      return http_error(500, "internal_error", "the server failed; its log has the cause");
    }
  }

  HttpAnswer dispatch(const HttpRequest& request) {
    const std::optional<HttpAnswer> refusal = refuse_stranger(request, options_.bearer_token);
    for (const AdminRoute& route : admin_routes()) {
      const std::optional<std::string_view> name = fit_path(route.path, request.path);
      if (!name || route.method != request.method) continue;
      return refusal && !route.is_open_to_all ? *refusal : follow(route, std::string(*name), request);
    }
    return refusal ? *refusal : no_route(request);
  }

  HttpAnswer follow(const AdminRoute& route, std::string name, const HttpRequest& request) {
    if (!name.empty() && !is_valid_match_id(name)) {
      return invalid_request({sim::quote(name) + " in the path " + std::string(name_rule)});
    }
    std::variant<sim::Node, HttpAnswer> input = read_call_input(request, route);
    if (HttpAnswer* refusal = std::get_if<HttpAnswer>(&input)) return std::move(*refusal);
    const AdminCall call{&options_, &around_, &packs_, std::move(name),
                         std::get<sim::Node>(std::move(input))};
    if (!route.reads_input && !call.input.children.empty()) {
      return invalid_request({"unknown key " + sim::quote(call.input.children[0].key) + " in the request"});
    }
    return route.answer(call);
  }

  AdminOptions options_;
  Surroundings around_;
  Packs packs_;
  /// Last, so that its threads end first.
  std::unique_ptr<HttpServer> server_;
};

}  // namespace

sim::Result<> check_access(const AdminOptions& options) {
  if (options.bearer_token.empty() && !is_loopback(options.host)) {
    return sim::Error{"the admin interface needs a bearer token to listen on " + sim::quote(options.host) +
                      ": set PHALANX_ADMIN_TOKEN, or keep it on loopback"};
  }
  // A header loses the spaces at its ends, and httplib decodes '%' in it, so such a token would never match.
  if (std::ranges::any_of(options.bearer_token, [](char c) { return c <= ' ' || c > '~' || c == '%'; })) {
    return sim::Error{"the admin interface's bearer token must be printable ASCII, with no space and no '%'"};
  }
  return {};
}

sim::Result<std::unique_ptr<Admin>> Admin::open(AdminOptions options, Surroundings surroundings) {
  if (const sim::Result<> checked = check_access(options); !checked) return checked.error();
  auto admin = std::make_unique<HttpAdmin>(std::move(options), surroundings);
  if (const sim::Result<> listening = admin->listen(); !listening) return listening.error();
  return std::unique_ptr<Admin>(std::move(admin));
}

}  // namespace phalanx::server
