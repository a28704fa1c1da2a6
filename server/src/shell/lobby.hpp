#pragma once

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "shell/named_matches.hpp"
#include "shell/peer.hpp"
#include "shell/services.hpp"
#include "shell/tls.hpp"

namespace phalanx::server {

/// Accepts connections, shakes hands, checks tokens and passes each client to its match. It has a thread
/// with no matches, so that strangers cost no tick any time.
class Lobby final : private Peer::Owner {
 public:
  Lobby(asio::io_context& io, Services& services)
      : io_(&io), services_(&services), acceptor_(io), pause_(io) {}

  sim::Result<> listen();
  [[nodiscard]] std::uint16_t port() const { return port_; }
  /// The names must outlive it.
  void open(const MatchNames& names);
  void close();

 private:
  struct Visitor {
    Greeter greeter;
    asio::steady_timer timer;
    std::shared_ptr<Peer> peer;
    std::string address;
    /// It has said its hello, and the disk is being asked about its match.
    bool awaits_lookup = false;
  };

  void received(ClientId client, std::string_view bytes) override;
  void sent(ClientId /*client*/, std::size_t /*bytes*/) override {}
  void gone(ClientId client) override { visitors_.erase(client); }

  void accept();
  void greet(Socket socket);
  void route(Visitor& visitor, Arrival arrival);
  /// For a match that is not in memory.
  void look_up(ClientId client, const std::string& id, bool is_expected);
  void refuse(ClientId client, const Rejection& rejection);
  void note_refusal(ClientId client, const std::string& address, const Rejection& rejection);
  [[nodiscard]] std::string id_for(const std::string& name) const;
  [[nodiscard]] std::vector<std::string> names_to_offer() const;

  asio::io_context* io_;
  Services* services_;
  const MatchNames* names_ = nullptr;
  std::optional<TlsContext> tls_;
  asio::basic_socket_acceptor<asio::ip::tcp, asio::io_context::executor_type> acceptor_;
  asio::steady_timer pause_;
  std::uint16_t port_ = 0;
  std::uint64_t connections_ = 0;
  std::map<ClientId, Visitor> visitors_;
};

}  // namespace phalanx::server
