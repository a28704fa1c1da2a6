#pragma once

#include <memory>

#include "phalanx/server/server.hpp"
#include "shell/transport.hpp"

struct ssl_ctx_st;

namespace phalanx::server {

class TlsContext {
 public:
  static sim::Result<TlsContext> load(const TlsOptions& options);

  /// Makes the server's side of one connection.
  [[nodiscard]] std::unique_ptr<Transport> make_transport() const;

 private:
  explicit TlsContext(std::shared_ptr<ssl_ctx_st> context) : context_(std::move(context)) {}

  std::shared_ptr<ssl_ctx_st> context_;
};

}  // namespace phalanx::server
