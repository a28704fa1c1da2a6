#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "phalanx/server/admin_options.hpp"
#include "phalanx/server/agones_options.hpp"
#include "phalanx/server/delivery_options.hpp"
#include "phalanx/server/match.hpp"
#include "phalanx/server/retention.hpp"
#include "phalanx/server/websocket_options.hpp"

namespace phalanx::server {

/// Every bound on the server as a whole. docs/server.md says what happens at each.
struct Capacity {
  std::size_t max_connections = 16'384;
  /// By default 64, and no limit for loopback, where a proxy or a load test is one address for many.
  std::optional<std::size_t> max_connections_per_address;
  std::size_t max_matches = 8192;
  std::size_t max_match_units = 200'000;
  std::size_t max_units = 2'000'000;
  /// New matches are refused if the threads would be busy for more than this share of the time.
  double max_busy_share = 0.75;
  /// With less, new matches are refused, so that the running ones have room to finish.
  std::uint64_t min_free_disk_bytes = std::uint64_t{64} << 20U;
};

enum class LogLevel : std::uint8_t { debug, info, warning, error, off };

struct LogOptions {
  LogLevel level = LogLevel::info;
  bool json = false;
  /// Gets each line, without its newline, in place of stderr.
  std::function<void(std::string_view)> sink;
};

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): a process has one, and the order is for readers.
struct ServerOptions {
  std::string host = "127.0.0.1";
  /// With 0, the system chooses.
  std::uint16_t port = 0;
  std::optional<TlsOptions> tls;
  /// With any, every client needs a token. The first signs.
  std::vector<std::string> secrets;
  /// A token that has an `aud` must name this there.
  std::string token_audience = "phalanx";
  /// Whether it may listen beyond loopback without a secret.
  bool open = false;
  std::optional<AdminOptions> admin;
  /// Other servers on the folder send clients to this HOST:PORT, and the backend to this URL, for the matches
  /// that run here. Each defaults to the address that is listened on, unless that is a wildcard.
  std::string advertise;
  std::string advertise_admin;
  std::filesystem::path replays = "replays";
  /// Whether all that a client or the backend is told outlasts a power cut, and not only a crash.
  bool fsync = true;
  Retention retention;
  std::optional<AgonesOptions> agones;
  /// Whether it takes over the unfinished matches in `replays`.
  bool resumes = true;
  /// For the scenarios given to `open`.
  MatchPolicy policy;
  /// By name, for those of them that play a recording again. One client is enough to start these.
  std::map<std::string, Foregone> foregone;
  /// For what a backend's request leaves out, if that is not `policy`.
  std::optional<MatchPolicy> backend_policy;
  Limits limits;
  Capacity capacity;
  /// A game's own code, for the matches that are resumed or that a backend creates.
  sim::Registry registry;
  /// For matches. With 0, `usable_cores`.
  std::size_t threads = 0;
  /// Whether to use vector code. No result depends on it.
  bool vectors = true;
  /// How long `stop` lets running matches go on.
  std::chrono::milliseconds grace{25'000};
  /// Whether `run` returns once the scenarios' matches have left memory, or with no scenarios all matches.
  bool once = false;
  /// Whether SIGINT and SIGTERM call `stop`.
  bool stops_on_signals = false;
  LogOptions log;
  /// Called as each match's result is stored, by one thread at a time.
  std::function<void(const MatchResult&, const std::filesystem::path& recording)> on_result;
  DeliveryOptions delivery;
  std::optional<WebSocketOptions> websocket;
};

/// What is wrong with the options themselves, whatever the machine. `Server::open` checks this too.
sim::Result<> check(const ServerOptions& options);
[[nodiscard]] bool has_unfinished_matches(const std::filesystem::path& replays);

/// Sockets, clocks, threads and files around any number of matches.
class Server {
 public:
  /// Binds the ports, and checks that the replays folder takes files. Each scenario goes on with its
  /// unfinished match there unless it has changed since, or else begins a new one, which clients find by the
  /// scenario's name. Their names must differ.
  static sim::Result<Server> open(std::vector<content::Scenario> scenarios, ServerOptions options);

  Server(Server&& other) noexcept;
  Server& operator=(Server&& other) noexcept;
  ~Server();

  [[nodiscard]] std::uint16_t port() const;
  /// 0 if there is no such port.
  [[nodiscard]] std::uint16_t websocket_port() const;
  /// 0 if there is no admin interface.
  [[nodiscard]] std::uint16_t admin_port() const;
  /// The id of the match that `open` gave a scenario, which a token must name.
  [[nodiscard]] std::string match_of(const std::string& scenario) const;
  /// Whether a scenario's match, or with no scenarios any match, is left for another build.
  [[nodiscard]] bool needs_other_build() const;
  /// Serves, and resumes what earlier processes left unfinished. Nothing is logged before this.
  void run();
  /// Refuses new matches, lets running ones finish within the grace time, suspends the rest and makes
  /// `run` return. A second call suspends them at once. Any thread may call it.
  void stop();

 private:
  class Impl;
  explicit Server(std::unique_ptr<Impl> impl);

  std::unique_ptr<Impl> impl_;
};

}  // namespace phalanx::server
