#include "shell/tls.hpp"

#include <openssl/err.h>
#include <openssl/ssl.h>

#include <array>
#include <new>
#include <system_error>

namespace phalanx::server {
namespace {

sim::Error tls_file_error(std::string_view what, const std::filesystem::path& file) {
  const auto code = ERR_get_error();
  ERR_clear_error();
  const char* reason = ERR_reason_error_string(code);
  std::string cause = reason != nullptr ? reason : "it is not PEM";
  if (ERR_GET_LIB(code) == ERR_LIB_SYS) cause = std::generic_category().message(ERR_GET_REASON(code));
  return {"cannot use the TLS " + std::string(what) + " in " + sim::quote(file.string()) + ": " + cause};
}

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

TlsSession::TlsSession(SSL_CTX* context) : ssl_(SSL_new(context), SSL_free) {
  if (!ssl_) throw std::bad_alloc();
  SSL_set_bio(ssl_.get(), BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
  SSL_set_accept_state(ssl_.get());
}

bool TlsSession::decrypt(std::string_view bytes, std::string& plain, std::string& wire) {
  ERR_clear_error();
  std::size_t count = 0;
  if (BIO_write_ex(SSL_get_rbio(ssl_.get()), bytes.data(), bytes.size(), &count) != 1) return false;
  std::array<char, 4096> piece{};
  while (SSL_read_ex(ssl_.get(), piece.data(), piece.size(), &count) == 1) plain.append(piece.data(), count);
  const bool goes_on = SSL_get_error(ssl_.get(), 0) == SSL_ERROR_WANT_READ;
  take_output(wire);
  return goes_on;
}

bool TlsSession::encrypt(std::string_view plain, std::string& wire) {
  std::size_t count = 0;
  const bool is_taken = SSL_write_ex(ssl_.get(), plain.data(), plain.size(), &count) == 1;
  take_output(wire);
  return is_taken;
}

void TlsSession::say_goodbye(std::string& wire) {
  if ((SSL_get_shutdown(ssl_.get()) & SSL_SENT_SHUTDOWN) != 0) return;
  SSL_shutdown(ssl_.get());
  take_output(wire);
}

bool TlsSession::is_established() const { return SSL_is_init_finished(ssl_.get()) == 1; }

void TlsSession::take_output(std::string& wire) {
  BIO* output = SSL_get_wbio(ssl_.get());
  const std::size_t before = wire.size();
  const std::size_t count = BIO_ctrl_pending(output);
  wire.resize(before + count);
  if (count > 0) BIO_read(output, &wire[before], static_cast<int>(count));
}

}  // namespace phalanx::server
