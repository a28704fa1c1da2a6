#include "shell/tls.hpp"

#include <openssl/err.h>
#include <openssl/ssl.h>

#include <array>
#include <new>
#include <system_error>

namespace phalanx::server {
namespace {

constexpr std::size_t tls_record_bytes = 16'384;
/// Only a client that provokes TLS's own answers and reads none reaches this limit.
constexpr std::size_t max_unsent_tls_bytes = std::size_t{256} << 10U;

sim::Error tls_file_error(std::string_view what, const std::filesystem::path& file) {
  const auto code = ERR_get_error();
  ERR_clear_error();
  const char* reason = ERR_reason_error_string(code);
  std::string cause = reason != nullptr ? reason : "it is not PEM";
  if (ERR_GET_LIB(code) == ERR_LIB_SYS) cause = std::generic_category().message(ERR_GET_REASON(code));
  return {"cannot use the TLS " + std::string(what) + " in " + sim::quote(file.string()) + ": " + cause};
}

class TlsTransport final : public Transport {
 public:
  explicit TlsTransport(SSL_CTX* context) : ssl_(SSL_new(context), SSL_free) {
    if (!ssl_) throw std::bad_alloc();
    SSL_set_bio(ssl_.get(), BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
    SSL_set_accept_state(ssl_.get());
  }

  Decoded decode(std::string_view wire, std::string& scratch) override {
    ERR_clear_error();
    std::size_t count = 0;
    if (BIO_write_ex(SSL_get_rbio(ssl_.get()), wire.data(), wire.size(), &count) != 1)
      return {.has_ended = true};
    std::array<char, 4096> piece{};
    while (SSL_read_ex(ssl_.get(), piece.data(), piece.size(), &count) == 1)
      scratch.append(piece.data(), count);
    const bool wants_more = SSL_get_error(ssl_.get(), 0) == SSL_ERROR_WANT_READ;
    collect_output();
    return {scratch, /*needs_flush=*/true, !wants_more || unsent_.size() >= max_unsent_tls_bytes};
  }

  // This encrypts one record at a time, so that what waits is still shared with other clients, and counted.
  std::optional<std::size_t> encode(PeerQueue& queue, bool is_closing, Buffers room) override {
    if (unsent_.empty() && is_established()) {
      std::string plain;
      while (!queue.messages.empty() && plain.size() < tls_record_bytes) {
        const std::size_t before = plain.size();
        plain.append(*queue.messages.front(), queue.offset, tls_record_bytes - before);
        queue.take(plain.size() - before);
      }
      std::size_t count = 0;
      if (!plain.empty() && SSL_write_ex(ssl_.get(), plain.data(), plain.size(), &count) != 1)
        return std::nullopt;
      if (plain.empty() && is_closing && (SSL_get_shutdown(ssl_.get()) & SSL_SENT_SHUTDOWN) == 0)
        SSL_shutdown(ssl_.get());
      collect_output();
    }
    room[0] = boost::asio::buffer(unsent_);
    return unsent_.empty() ? 0 : 1;
  }

  void on_written(PeerQueue& /*queue*/, std::size_t bytes) override { unsent_.erase(0, bytes); }
  [[nodiscard]] bool is_established() const override { return SSL_is_init_finished(ssl_.get()) == 1; }

 private:
  void collect_output() {
    BIO* output = SSL_get_wbio(ssl_.get());
    const std::size_t before = unsent_.size();
    const std::size_t count = BIO_ctrl_pending(output);
    unsent_.resize(before + count);
    if (count > 0) BIO_read(output, &unsent_[before], static_cast<int>(count));
  }

  std::unique_ptr<SSL, void (*)(SSL*)> ssl_;
  std::string unsent_;
};

}  // namespace

sim::Result<TlsContext> TlsContext::load(const TlsOptions& options) {
  std::shared_ptr<SSL_CTX> owned(SSL_CTX_new(TLS_server_method()), SSL_CTX_free);
  SSL_CTX* context = owned.get();
  if (context == nullptr) throw std::bad_alloc();
  SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
  SSL_CTX_set_options(context, SSL_OP_NO_RENEGOTIATION | SSL_OP_NO_TICKET);
  SSL_CTX_set_num_tickets(context, 0);
  SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
  SSL_CTX_set_mode(context, SSL_MODE_RELEASE_BUFFERS);
  // Otherwise a key with a passphrase would wait for a terminal.
  SSL_CTX_set_default_passwd_cb(context, [](char*, int, int, void*) { return 0; });
  if (SSL_CTX_use_certificate_chain_file(context, options.certificate_chain.c_str()) != 1) {
    return tls_file_error("certificate", options.certificate_chain);
  }
  if (SSL_CTX_use_PrivateKey_file(context, options.private_key.c_str(), SSL_FILETYPE_PEM) != 1 ||
      SSL_CTX_check_private_key(context) != 1) {
    return tls_file_error("key", options.private_key);
  }
  return TlsContext(std::move(owned));
}

std::unique_ptr<Transport> TlsContext::make_transport() const {
  return std::make_unique<TlsTransport>(context_.get());
}

}  // namespace phalanx::server
