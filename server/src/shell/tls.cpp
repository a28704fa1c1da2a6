#include "shell/tls.hpp"

#include <openssl/err.h>
#include <openssl/ssl.h>

#include <algorithm>
#include <array>
#include <utility>

#include "phalanx/http/upgrade.hpp"

namespace phalanx::server {
namespace {

constexpr std::size_t tls_record_bytes = 16'384;
/// Only a client that provokes TLS's own answers and reads none reaches this limit.
constexpr std::size_t max_unsent_tls_bytes = std::size_t{256} << 10U;

class TlsTransport final : public Transport {
 public:
  TlsTransport(Certificate::Session session, std::unique_ptr<Transport> inner)
      : ssl_(std::move(session)), inner_(std::move(inner)) {
    SSL_set_bio(ssl_.get(), BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
    SSL_set_accept_state(ssl_.get());
  }

  Decoded decode(std::string_view wire, Time now, std::string& scratch) override {
    ERR_clear_error();
    std::size_t count = 0;
    if (BIO_write_ex(SSL_get_rbio(ssl_.get()), wire.data(), wire.size(), &count) != 1)
      return {.has_ended = true};
    std::array<char, 4096> piece{};
    std::string plain;
    while (SSL_read_ex(ssl_.get(), piece.data(), piece.size(), &count) == 1)
      plain.append(piece.data(), count);
    const bool wants_more = SSL_get_error(ssl_.get(), 0) == SSL_ERROR_WANT_READ;
    collect_output();
    if (ERR_GET_REASON(ERR_peek_error()) == SSL_R_HTTP_REQUEST)
      unsent_ = http::refusal_response(400, "this port speaks TLS, so a WebSocket's URL begins with wss://");
    Decoded decoded = inner_->decode(plain, now, scratch);
    if (decoded.payload.data() == plain.data()) decoded.payload = scratch = std::move(plain);
    decoded.needs_flush = true;
    decoded.has_ended = decoded.has_ended || !wants_more || unsent_.size() >= max_unsent_tls_bytes;
    return decoded;
  }

  // This encrypts one record at a time, so that what waits is still shared with other clients, and counted.
  std::optional<std::size_t> encode(PeerQueue& queue, bool is_closing, Buffers room) override {
    if (unsent_.empty() && SSL_is_init_finished(ssl_.get()) == 1) {
      std::string plain;
      if (!fill_record(plain, queue, is_closing, room)) return std::nullopt;
      std::size_t count = 0;
      if (!plain.empty() && SSL_write_ex(ssl_.get(), plain.data(), plain.size(), &count) != 1)
        return std::nullopt;
      const bool has_said_all = plain.empty() && is_closing && queue.messages.empty() && !awaits_close();
      if (has_said_all && (SSL_get_shutdown(ssl_.get()) & SSL_SENT_SHUTDOWN) == 0) SSL_shutdown(ssl_.get());
      collect_output();
    }
    room[0] = boost::asio::buffer(unsent_);
    return unsent_.empty() ? 0 : 1;
  }

  void on_written(PeerQueue& /*queue*/, std::size_t bytes) override { unsent_.erase(0, bytes); }
  [[nodiscard]] bool is_established() const override {
    return SSL_is_init_finished(ssl_.get()) == 1 && inner_->is_established();
  }
  [[nodiscard]] const Stop* stop() const override { return inner_->stop(); }
  [[nodiscard]] bool awaits_close() const override { return inner_->awaits_close(); }

 private:
  bool fill_record(std::string& plain, PeerQueue& queue, bool is_closing, Buffers room) {
    while (plain.size() < tls_record_bytes) {
      const std::optional<std::size_t> count = inner_->encode(queue, is_closing, room);
      if (!count || *count == 0) return count.has_value();
      const std::size_t before = plain.size();
      for (const boost::asio::const_buffer& buffer : room.first(*count))
        plain.append(static_cast<const char*>(buffer.data()),
                     std::min(buffer.size(), tls_record_bytes - plain.size()));
      inner_->on_written(queue, plain.size() - before);
    }
    return true;
  }

  void collect_output() {
    BIO* output = SSL_get_wbio(ssl_.get());
    const std::size_t before = unsent_.size();
    const std::size_t count = BIO_ctrl_pending(output);
    unsent_.resize(before + count);
    if (count > 0) BIO_read(output, &unsent_[before], static_cast<int>(count));
  }

  Certificate::Session ssl_;
  std::unique_ptr<Transport> inner_;
  std::string unsent_;
};

}  // namespace

std::unique_ptr<Transport> make_tls_transport(const Certificate& certificate,
                                              std::unique_ptr<Transport> inner) {
  return std::make_unique<TlsTransport>(certificate.new_session(), std::move(inner));
}

}  // namespace phalanx::server
