#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "phalanx/server/match.hpp"

namespace phalanx::server {

struct ServerOptions {
  std::string host = "127.0.0.1";
  /// With 0, the system chooses.
  std::uint16_t port = 0;
  /// A match is recorded as NAME.phx, or as NAME-2.phx and so on if that exists.
  std::filesystem::path replays = "replays";
  MatchOptions match;
  /// Whether `run` returns once every match is over and its clients are done.
  bool once = false;
  /// Whether SIGINT and SIGTERM call `stop`.
  bool stops_on_signals = false;
  bool logs = true;
  /// Called as each match ends, by one thread at a time.
  std::function<void(const MatchResult&, const std::filesystem::path& recording)> on_result;
};

/// Sockets, clocks, threads and files around some matches.
class Server {
 public:
  /// Binds the port, and begins a match and its recording for each scenario. Their names must differ.
  static sim::Result<Server> open(std::vector<content::Scenario> scenarios, ServerOptions options);

  Server(Server&& other) noexcept;
  Server& operator=(Server&& other) noexcept;
  ~Server();

  [[nodiscard]] std::uint16_t port() const;
  /// Serves, on as many threads as there are cores and matches.
  void run();
  /// Ends every match and makes `run` return. Any thread may call it.
  void stop();

 private:
  class Lobby;
  explicit Server(std::unique_ptr<Lobby> lobby);

  std::unique_ptr<Lobby> lobby_;
};

}  // namespace phalanx::server
