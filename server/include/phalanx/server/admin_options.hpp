#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "phalanx/sim/result.hpp"

namespace phalanx::server {

struct AdminOptions {
  /// Must be loopback unless there is a bearer token.
  std::string host = "127.0.0.1";
  /// With 0, the system chooses.
  std::uint16_t port = 0;
  std::string bearer_token;
  /// Folders of packs, each of which is a folder with its scenarios directly in it.
  std::vector<std::filesystem::path> pack_folders;
  /// Scenarios that a backend may name by their stem alone.
  std::vector<std::filesystem::path> scenario_files;
  /// Where uploaded packs are kept. They hide those of the same name in `pack_folders`.
  std::filesystem::path uploads;
  std::chrono::seconds token_lifetime{3600};
  /// How long the head of a request may take, and a client may leave an answer unread. A body may take six
  /// times as long.
  std::chrono::milliseconds patience{5'000};
  /// Past this, a new connection closes the oldest one that is idle or waiting.
  std::size_t max_connections = 1024;
};

/// "localhost", or a loopback address with no port and no brackets.
bool is_loopback(const std::string& host);

sim::Result<> check_access(const AdminOptions& options);

}  // namespace phalanx::server
