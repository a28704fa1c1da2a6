#pragma once

#include "phalanx/server/server.hpp"
#include "store/markers.hpp"

namespace phalanx::server {

/// What is wrong with the addresses that the options advertise.
sim::Result<> check_advertised(const ServerOptions& options);
/// The addresses that the options give, or else those that the server listens on.
ServerAddresses advertised_addresses(const ServerOptions& options, std::uint16_t port,
                                     std::uint16_t admin_port, bool admin_has_tls,
                                     std::uint16_t websocket_port = 0);

}  // namespace phalanx::server
