#pragma once

#include <openssl/ssl.h>

namespace phalanx::client {

/// Trusts the authorities that the operating system does. If it has none, every handshake fails and says why.
void trust_system_authorities(SSL_CTX* context);

}  // namespace phalanx::client
