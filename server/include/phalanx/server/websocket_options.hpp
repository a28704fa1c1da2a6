#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace phalanx::server {

/// A second port for game clients. It has TLS if the first has.
struct WebSocketOptions {
  std::string host = "127.0.0.1";
  /// With 0, the system chooses.
  std::uint16_t port = 0;
  /// The sites whose pages may connect besides those on loopback, such as "https://game.example", or "*" for
  /// all. If there are none and the server has a secret, all may, since each client then needs a token.
  std::vector<std::string> origins;
  /// The addresses and networks, such as "10.0.0.0/8", whose X-Forwarded-For is believed.
  std::vector<std::string> proxies;
  /// What `ServerOptions::advertise` is for TCP clients.
  std::string advertise;
};

}  // namespace phalanx::server
