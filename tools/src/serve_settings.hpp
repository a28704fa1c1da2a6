#pragma once

#include <CLI/CLI.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "phalanx/server/server.hpp"

namespace phalanx::tools {

/// What `phalanx serve` is told. Flags fill it in, and `settle` adds the environment and the file.
struct ServeSettings {
  /// Most flags write straight into these.
  server::ServerOptions options;
  server::AdminOptions admin_options;
  server::WebSocketOptions websocket;
  server::AgonesOptions agones;
  std::optional<std::uint16_t> agones_port;

  std::vector<std::string> scenarios;
  /// These are the words of `--computer`.
  std::vector<std::string> computer;
  std::string config;
  std::string listen;
  std::string listen_ws = "off";
  std::string admin;
  server::TlsOptions tls;
  server::TlsOptions admin_tls;
  std::string secret_file;
  std::string admin_token_file;
  std::string webhook_secret_file;
  std::string archive_credentials_file;
  bool fsync = false;
  bool no_fsync = false;
  bool no_vectors = false;
  bool json = false;
};

/// Each of these has a variable, a key and a flag for its file, but no flag of its own.
inline constexpr std::array<std::string_view, 4> secret_names{"secret", "admin-token", "webhook-secret",
                                                              "archive-credentials"};

/// The settings must outlive the command.
void add_serve_flags(CLI::App& command, ServeSettings& settings);

/// Reads the environment, the settings file and the secrets, and completes `settings.options`. No error holds
/// a secret.
sim::Result<> settle(CLI::App& command, ServeSettings& settings);

}  // namespace phalanx::tools
