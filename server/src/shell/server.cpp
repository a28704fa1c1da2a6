#include "phalanx/server/server.hpp"

#include <asio/bind_executor.hpp>
#include <asio/post.hpp>
#include <asio/signal_set.hpp>
#include <spdlog/sinks/stdout_color_sinks.h>

#include <algorithm>
#include <csignal>
#include <future>
#include <thread>

#include "phalanx/proto/convert.hpp"
#include "phalanx/sim/diagnostics.hpp"
#include "shell/runner.hpp"

namespace phalanx::server {

/// Accepts connections, shakes hands, and passes each to its match. All of it runs on one strand.
class Server::Lobby {
 public:
  explicit Lobby(ServerOptions options) : options_(std::move(options)) {
    if (!options_.logs) log_.set_level(spdlog::level::off);
    log_.set_pattern("%Y-%m-%d %T.%e %^%l%$ %v");
  }
  Lobby(const Lobby&) = delete;
  Lobby& operator=(const Lobby&) = delete;
  ~Lobby() {
    background_.stop();
    background_.join();
  }

  sim::Result<> listen() {
    try {
      asio::ip::tcp::resolver resolver(io_);
      const auto found = resolver.resolve(options_.host, std::to_string(options_.port));
      acceptor_ = asio::ip::tcp::acceptor(io_, found.begin()->endpoint());
      port_ = acceptor_.local_endpoint().port();
    } catch (const asio::system_error& error) {
      return sim::Error{fmt::format("cannot listen on {}, port {}: {}", sim::quote(options_.host),
                                    options_.port, error.code().message())};
    }
    if (options_.stops_on_signals) watch_signals();
    accept();
    return {};
  }

  sim::Result<> host(content::Scenario scenario) {
    std::unique_ptr<Runner>& runner = runners_[proto::valid_utf8(scenario.name)];
    if (runner) return sim::Error{"two matches are called " + sim::quote(scenario.name)};
    runner = std::make_unique<Runner>(surroundings(), scenario.name);
    ++unfinished_matches_;
    return runner->open(std::move(scenario), options_.match, options_.replays);
  }

  void run() {
    const auto threads = std::min<std::size_t>(std::thread::hardware_concurrency(), runners_.size());
    std::vector<std::future<void>> others;
    while (others.size() + 1 < threads) others.push_back(std::async(std::launch::async, [this] { serve(); }));
    serve();
    for (std::future<void>& other : others) other.get();
  }

  void stop() {
    asio::post(strand_, [this] { shut_down(); });
  }

  [[nodiscard]] std::uint16_t port() const { return port_; }

 private:
  struct Visitor {
    Greeter greeter;
    asio::steady_timer timer;
    std::shared_ptr<Peer> peer;
  };

  static constexpr std::chrono::milliseconds pause_after_failed_accept{100};
  static constexpr std::size_t most_names_offered = 8;

  void serve() {
    try {
      io_.run();
    } catch (...) {
      io_.stop();
      throw;
    }
  }

  Runner::Surroundings surroundings() {
    const auto ended = [this](const MatchResult& result, const std::filesystem::path& recording) {
      if (!options_.on_result) return;
      asio::post(strand_, [=, this] { options_.on_result(result, recording); });
    };
    const auto done = [this] {
      asio::post(strand_, [this] {
        if (--unfinished_matches_ == 0 && options_.once) shut_down();
      });
    };
    return {&io_, &background_, &log_, ended, done};
  }

  void watch_signals() {
    signals_.add(SIGINT);
    signals_.add(SIGTERM);
    signals_.async_wait([this](asio::error_code error, int signal) {
      if (error) return;
      log_.info("stopping on {}", signal == SIGINT ? "SIGINT" : "SIGTERM");
      shut_down();
    });
  }

  void accept() {
    acceptor_.async_accept(asio::bind_executor(strand_, [this](asio::error_code error, Socket socket) {
      if (!acceptor_.is_open()) return;
      if (!error) {
        greet(std::move(socket));
        accept();
        return;
      }
      log_.warn("cannot accept a connection: {}", error.message());
      accept_timer_.expires_after(pause_after_failed_accept);
      accept_timer_.async_wait([this](asio::error_code /*error*/) { accept(); });
    }));
  }

  void greet(Socket socket) {
    const auto client = static_cast<ClientId>(++connections_);
    asio::error_code ignored;
    ignored = socket.set_option(asio::ip::tcp::no_delay(true), ignored);
    const auto from = socket.remote_endpoint(ignored);
    log_.info("client {} connected from {}, port {}", connections_, from.address().to_string(), from.port());

    Peer::Handlers handlers{.received = [=, this](std::string_view bytes) { hear(client, bytes); },
                            .gone = [=, this] { visitors_.erase(client); }};
    Visitor visitor{Greeter(options_.match.limits, real_time()), asio::steady_timer(strand_),
                    std::make_shared<Peer>(std::move(socket), strand_, std::move(handlers))};
    visitor.peer->start();
    visitor.timer.expires_at(visitor.greeter.deadline());
    visitor.timer.async_wait([=, this](asio::error_code /*error*/) { hear(client, {}); });
    visitors_.emplace(client, std::move(visitor));
  }

  void hear(ClientId client, std::string_view bytes) {
    const auto visitor = visitors_.find(client);
    if (visitor == visitors_.end()) return;
    Greeter::Answer answer = visitor->second.greeter.receive(bytes, real_time());
    if (std::holds_alternative<Greeter::Waiting>(answer)) return;
    const std::shared_ptr<Peer> peer = visitor->second.peer;
    visitors_.erase(visitor);

    auto* arrival = std::get_if<Arrival>(&answer);
    if (Runner* runner = arrival != nullptr ? find(arrival->match) : nullptr) {
      runner->admit(client, peer->release(), std::move(*arrival));
      return;
    }
    const Rejection rejection =
        arrival != nullptr ? reject_unknown_match(arrival->match, some_names()) : std::get<Rejection>(answer);
    log_.warn("client {} refused: {}", static_cast<std::uint64_t>(client), rejection.why);
    peer->send(rejection.bytes);
    peer->close();
  }

  Runner* find(const std::string& name) {
    const auto found = name.empty() && runners_.size() == 1 ? runners_.begin() : runners_.find(name);
    return found == runners_.end() ? nullptr : found->second.get();
  }

  [[nodiscard]] std::vector<std::string> some_names() const {
    std::vector<std::string> names;
    for (const auto& [name, runner] : runners_) {
      if (names.size() == most_names_offered) break;
      names.push_back(name);
    }
    return names;
  }

  /// `run` returns when the last socket has closed.
  void shut_down() {
    if (!acceptor_.is_open()) return;
    acceptor_.close();
    signals_.cancel();
    for (const auto& [client, visitor] : std::exchange(visitors_, {})) visitor.peer->close();
    for (const auto& [name, runner] : runners_) runner->stop();
  }

  ServerOptions options_;
  spdlog::logger log_{"phalanx", std::make_shared<spdlog::sinks::stderr_color_sink_mt>()};
  asio::io_context io_;
  Strand strand_ = asio::make_strand(io_);
  asio::ip::tcp::acceptor acceptor_{io_};
  asio::steady_timer accept_timer_{strand_};
  asio::signal_set signals_{strand_};
  std::uint16_t port_ = 0;
  std::uint64_t connections_ = 0;
  std::map<ClientId, Visitor> visitors_;
  std::map<std::string, std::unique_ptr<Runner>> runners_;
  std::size_t unfinished_matches_ = 0;
  asio::thread_pool background_{1};
};

sim::Result<Server> Server::open(std::vector<content::Scenario> scenarios, ServerOptions options) {
  auto lobby = std::make_unique<Lobby>(std::move(options));
  if (const auto listening = lobby->listen(); !listening) return listening.error();
  for (content::Scenario& scenario : scenarios) {
    if (const auto hosted = lobby->host(std::move(scenario)); !hosted) return hosted.error();
  }
  return Server(std::move(lobby));
}

Server::Server(std::unique_ptr<Lobby> lobby) : lobby_(std::move(lobby)) {}
Server::Server(Server&& other) noexcept = default;
Server& Server::operator=(Server&& other) noexcept = default;
Server::~Server() = default;

std::uint16_t Server::port() const { return lobby_->port(); }
void Server::run() { lobby_->run(); }
void Server::stop() { lobby_->stop(); }

}  // namespace phalanx::server
