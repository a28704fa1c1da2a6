#pragma once

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "phalanx/server/tokens.hpp"
#include "shell/origins.hpp"
#include "shell/peer.hpp"
#include "shell/proxies.hpp"
#include "shell/served_scenarios.hpp"
#include "shell/tls.hpp"

namespace phalanx::server {

/// Accepts connections, shakes hands, checks tokens and passes each client to its match. It has a thread
/// with no matches, so that strangers cost no tick any time.
class ClientAcceptor final : private Peer::Owner {
 public:
  struct Dependencies {
    const ServerOptions& options;
    const Tokens& tokens;
    Log& log;
    Metrics& metrics;
    ConnectionLimiter& limiter;
    const MatchRegistry& matches;
    const MatchStore& store;
  };

  ClientAcceptor(asio::io_context& io, const Dependencies& uses)
      : io_(&io), uses_(uses), tcp_(io), websocket_(io) {}

  sim::Result<> listen();
  [[nodiscard]] std::uint16_t port() const { return tcp_.port; }
  [[nodiscard]] std::uint16_t websocket_port() const { return websocket_.port; }
  /// This is null without TLS, and before `listen`.
  [[nodiscard]] const Certificate* certificate() const { return certificate_.get(); }
  /// The names must outlive the acceptor.
  void open(const ScenarioMatches& names);
  void close();

 private:
  struct Listener {
    explicit Listener(asio::io_context& io) : acceptor(io), pause(io) {}

    asio::basic_socket_acceptor<asio::ip::tcp, asio::io_context::executor_type> acceptor;
    asio::steady_timer pause;
    std::uint16_t port = 0;
  };

  struct Handshake {
    Greeter greeter;
    asio::steady_timer timer;
    std::shared_ptr<Peer> peer;
    asio::ip::address address;
    bool is_websocket = false;
    /// The client has said its hello, and the disk is being asked about its match.
    bool awaits_lookup = false;
  };

  void received(ClientId client, std::string_view bytes) override;
  void sent(ClientId /*client*/, std::size_t /*bytes*/) override {}
  void gone(ClientId client) override { handshakes_.erase(client); }
  void refused(ClientId client, const Rejection& rejection) override;
  void forwarded(ClientId client, std::string_view addresses) override;

  sim::Result<> bind(Listener& listener, const std::string& host, std::uint16_t port);
  sim::Result<> listen_for_websockets(const WebSocketOptions& options);
  void accept(Listener& listener);
  [[nodiscard]] std::unique_ptr<Transport> make_transport(bool is_websocket) const;
  void greet(Socket socket, bool is_websocket);
  void refuse_as_too_many(Peer& peer, const asio::ip::address& from, const ConnectionLimiter::Answer& entry);
  void route(Handshake& handshake, Arrival arrival);
  /// Asks the store about a match that is not in memory.
  void look_up(ClientId client, const Arrival& arrival, bool is_websocket);
  void refuse(ClientId client, const Rejection& rejection);
  void note_refusal(ClientId client, const asio::ip::address& from, const Rejection& rejection);
  [[nodiscard]] std::string id_for(const std::string& name) const;
  [[nodiscard]] std::vector<std::string> names_to_offer() const;

  asio::io_context* io_;
  Dependencies uses_;
  const ScenarioMatches* names_ = nullptr;
  std::unique_ptr<Certificate> certificate_;
  Listener tcp_;
  Listener websocket_;
  Origins origins_;
  Proxies proxies_;
  std::uint64_t connections_ = 0;
  std::map<ClientId, Handshake> handshakes_;
  WorkQueue lookups_{1, uses_.log};
};

}  // namespace phalanx::server
