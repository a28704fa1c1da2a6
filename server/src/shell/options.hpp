#pragma once

#include "phalanx/server/server.hpp"

namespace phalanx::server {

/// Raises the process's limit on open files as far as it may, lowers the limits on connections and matches
/// until they fit into that, and counts the cores.
ServerOptions fit_to_machine(ServerOptions options);

}  // namespace phalanx::server
