#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "phalanx/server/server.hpp"

struct ssl_st;
struct ssl_ctx_st;

namespace phalanx::server {

/// The server's side of one TLS connection. It only turns bytes into bytes, so unlike Asio's stream it can
/// move to another thread's event loop after its handshake. Each call appends what is to be sent to `wire`.
class TlsSession {
 public:
  explicit TlsSession(ssl_ctx_st* context);

  /// False once the client has closed its side or sent what is not TLS.
  [[nodiscard]] bool decrypt(std::string_view bytes, std::string& plain, std::string& wire);
  /// Only when it `is_established`.
  [[nodiscard]] bool encrypt(std::string_view plain, std::string& wire);
  void say_goodbye(std::string& wire);
  [[nodiscard]] bool is_established() const;

 private:
  void take_output(std::string& wire);

  std::unique_ptr<ssl_st, void (*)(ssl_st*)> ssl_;
};

class TlsContext {
 public:
  static sim::Result<TlsContext> load(const TlsOptions& options);

  [[nodiscard]] std::unique_ptr<TlsSession> begin_session() const {
    return std::make_unique<TlsSession>(context_.get());
  }

 private:
  explicit TlsContext(std::shared_ptr<ssl_ctx_st> context) : context_(std::move(context)) {}

  std::shared_ptr<ssl_ctx_st> context_;
};

}  // namespace phalanx::server
