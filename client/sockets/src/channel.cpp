#include "channel.hpp"

#include <boost/asio/connect.hpp>
#include <boost/asio/write.hpp>

#include <utility>

#include "system_trust.hpp"

namespace phalanx::client {
namespace {

std::optional<asio::ip::address> numeric_address(const std::string& host) {
  boost::system::error_code error;
  const asio::ip::address address = asio::ip::make_address(host, error);
  return error ? std::nullopt : std::optional(address);
}

}  // namespace

Channel::Channel(asio::io_context& io, asio::ssl::context* trust, Destination server, Session& session)
    : server_(std::move(server.address)),
      server_name_(std::move(server.server_name)),
      session_(session),
      resolver_(io),
      socket_(io) {
  if (trust != nullptr) tls_ = std::make_unique<asio::ssl::stream<Tcp::socket&>>(socket_, *trust);
}

void Channel::open() {
  const std::string port = std::to_string(server_.port);
  if (server_.host.empty()) {
    lose("cannot find ", "it names no host");
  } else if (const auto address = numeric_address(server_.host)) {
    connect(Tcp::resolver::results_type::create(Tcp::endpoint(*address, server_.port), server_.host, port));
  } else {
    // Asio looks it up on a thread of its own.
    resolver_.async_resolve(server_.host, port,
                            [self = shared_from_this()](boost::system::error_code error, const auto& found) {
                              if (!self->ends_on(error, "cannot find ")) self->connect(found);
                            });
  }
}

void Channel::read() {
  if (!is_open_ || std::exchange(is_reading_, true)) return;
  auto on_read = [self = shared_from_this()](boost::system::error_code error, std::size_t bytes) {
    self->is_reading_ = false;
    if (self->is_open_) self->session_.receive({self->incoming_.data(), bytes});
    self->ends_on(error, "lost the connection to ");
  };
  if (tls_) {
    tls_->async_read_some(asio::buffer(incoming_), std::move(on_read));
  } else {
    socket_.async_read_some(asio::buffer(incoming_), std::move(on_read));
  }
}

void Channel::write() {
  if (!is_open_ || is_writing_) return;
  outgoing_ = session_.take_output();
  if (outgoing_.empty()) return;
  is_writing_ = true;
  // A failed write is left for the read to find, after whatever the server said last.
  auto on_written = [self = shared_from_this()](boost::system::error_code /*error*/, std::size_t /*bytes*/) {
    self->is_writing_ = false;
    self->write();
  };
  if (tls_) {
    asio::async_write(*tls_, asio::buffer(outgoing_), std::move(on_written));
  } else {
    asio::async_write(socket_, asio::buffer(outgoing_), std::move(on_written));
  }
}

void Channel::close() {
  is_open_ = false;
  is_closed_ = true;
  resolver_.cancel();
  boost::system::error_code ignored;
  ignored = socket_.close(ignored);
}

void Channel::connect(const Tcp::resolver::results_type& found) {
  asio::async_connect(
      socket_, found,
      [self = shared_from_this()](boost::system::error_code error, const Tcp::endpoint& /*peer*/) {
        if (self->ends_on(error, "cannot connect to ")) return;
        error = self->socket_.set_option(Tcp::no_delay(true), error);
        if (self->tls_) {
          self->handshake();
        } else {
          self->begin();
        }
      });
}

void Channel::handshake() {
  constexpr const char* failure = "no TLS connection to ";
  SSL* const ssl = tls_->native_handle();
  const bool is_name = !numeric_address(server_name_);
  // OpenSSL would take any certificate as being for an empty name.
  if (server_name_.empty() || SSL_set1_host(ssl, server_name_.c_str()) != 1 ||
      (is_name && SSL_set_tlsext_host_name(ssl, server_name_.c_str()) != 1)) {
    lose(failure, "no certificate can be for that host");
    return;
  }
  tls_->async_handshake(asio::ssl::stream_base::client,
                        [self = shared_from_this(), ssl](boost::system::error_code error) {
                          const auto verdict = SSL_get_verify_result(ssl);
                          if (verdict != X509_V_OK)
                            self->lose(failure, X509_verify_cert_error_string(verdict));
                          if (!self->ends_on(error, failure)) self->begin();
                        });
}

void Channel::begin() {
  is_open_ = true;
  session_.connected();
}

bool Channel::ends_on(boost::system::error_code error, const char* what) {
  if (error) lose(what, error.message());
  return is_closed_;
}

void Channel::lose(const char* what, const std::string& cause) {
  if (is_closed_) return;
  const std::string name = tls_ && server_name_ != server_.host ? " as " + server_name_ : "";
  session_.disconnect(what + to_string(server_) + name + ": " + cause);
  close();
}

sim::Result<std::unique_ptr<asio::ssl::context>> load_trust(const Tls& tls) {
  using Context = asio::ssl::context;
  auto trust = std::make_unique<Context>(Context::tls_client);
  trust->set_options(Context::no_sslv3 | Context::no_tlsv1 | Context::no_tlsv1_1);
  trust->set_verify_mode(asio::ssl::verify_peer);
  if (tls.ca_file.empty()) {
    trust_system_authorities(trust->native_handle());
    return trust;
  }
  boost::system::error_code error;
  error = trust->load_verify_file(tls.ca_file, error);
  if (error) return sim::Error{"cannot read PEM certificates from '" + tls.ca_file + "'"};
  return trust;
}

}  // namespace phalanx::client
