#include <boost/asio/executor_work_guard.hpp>
#include <boost/beast/core.hpp>
#include <boost/beast/http.hpp>

#include <limits>
#include <optional>

#include "phalanx/http/http.hpp"

namespace phalanx::http {

namespace asio = boost::asio;
namespace beast = boost::beast;

struct Client::Impl {
  /// Runs the loop until the operation that `start` begins has ended. Beast times only asynchronous ones.
  template <class Start>
  beast::error_code await(Start start) {
    std::optional<beast::error_code> outcome;
    start([&outcome](beast::error_code error, const auto& /*result*/) { outcome = error; });
    while (!outcome && io.run_one() > 0) {
    }
    return outcome.value_or(asio::error::operation_aborted);
  }

  sim::Result<Response> exchange(const std::string& method, const std::string& target,
                                 const std::string& json, std::chrono::milliseconds max_silence,
                                 const std::function<bool(std::string&)>& consume) {
    const std::string service = std::to_string(port);
    beast::http::request<beast::http::string_body> request(beast::http::string_to_verb(method), target, 11,
                                                           json);
    request.set("Host", (host.find(':') == std::string::npos ? host : "[" + host + "]") + ":" + service);
    if (!json.empty()) request.set("Content-Type", "application/json");
    request.keep_alive(false);
    request.prepare_payload();

    beast::error_code error;
    const auto endpoints = asio::ip::tcp::resolver(io).resolve(host, service, error);
    beast::tcp_stream stream(io);
    stream.expires_after(timeout);
    if (!error) error = await([&](auto done) { stream.async_connect(endpoints, done); });
    if (!error) error = await([&](auto done) { beast::http::async_write(stream, request, done); });

    beast::flat_buffer buffer;
    buffer.reserve(65'536);
    beast::http::response_parser<beast::http::string_body> parser;
    parser.body_limit(std::numeric_limits<std::uint64_t>::max());
    while (!error && !parser.is_done() && (!consume || consume(parser.get().body()))) {
      stream.expires_after(max_silence);
      error = await([&](auto done) { beast::http::async_read_some(stream, buffer, parser, done); });
    }
    if (error) return sim::Error{error.message()};
    return Response{static_cast<int>(parser.get().result_int()), std::move(parser.get().body())};
  }

  std::string host;
  std::uint16_t port;
  std::chrono::milliseconds timeout;
  asio::io_context io{1};
  /// This keeps the loop from stopping between operations, so that only `cancel` stops it.
  asio::executor_work_guard<asio::io_context::executor_type> work{io.get_executor()};
};

Client::Client(std::string host, std::uint16_t port, std::chrono::milliseconds timeout)
    : impl_(new Impl{std::move(host), port, timeout}) {}
Client::~Client() = default;

sim::Result<Response> Client::send(const std::string& method, const std::string& target,
                                   const std::string& json) {
  return impl_->exchange(method, target, json, impl_->timeout, {});
}

void Client::watch(const std::string& target, std::chrono::milliseconds max_silence,
                   const std::function<bool(std::string&)>& consume) {
  std::ignore = impl_->exchange("GET", target, {}, max_silence, consume);
}

void Client::cancel() { impl_->io.stop(); }

}  // namespace phalanx::http
