#pragma once

#include <memory>

#include "shell/transport.hpp"
#include "tls/certificate.hpp"

namespace phalanx::server {

/// Makes the server's side of one game connection, which encrypts what `inner` reads and writes.
std::unique_ptr<Transport> make_tls_transport(const Certificate& certificate,
                                              std::unique_ptr<Transport> inner);

}  // namespace phalanx::server
