#pragma once

#include <memory>

#include "shell/origins.hpp"
#include "shell/transport.hpp"

namespace phalanx::server {

/// Makes the server's side of one WebSocket. Only its handshake uses the limits and the origins, which must
/// last until then.
std::unique_ptr<Transport> make_websocket_transport(const Limits& limits, const Origins& origins);

}  // namespace phalanx::server
