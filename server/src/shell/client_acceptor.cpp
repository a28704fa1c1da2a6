#include "shell/client_acceptor.hpp"

#include <fmt/format.h>
#include <netinet/tcp.h>

#include <utility>

#include "shell/websocket.hpp"

namespace phalanx::server {
namespace {

constexpr std::chrono::milliseconds pause_after_failed_accept{100};
constexpr std::size_t most_names_offered = 8;
constexpr std::size_t most_lookups = 256;
/// Without this the system would hoard megabytes of old ticks for a client that does not read.
constexpr int most_unsent_system_bytes = 128 << 10;

}  // namespace

sim::Result<> ClientAcceptor::listen() {
  const ServerOptions& options = uses_.options;
  if (options.tls) {
    auto opened =
        Certificate::open(*options.tls, [&log = uses_.log](bool is_warning, const std::string& text) {
          log.write(is_warning ? LogLevel::warning : LogLevel::info, {}, text);
        });
    if (!opened) return opened.error();
    certificate_ = *std::move(opened);
  }
  if (auto bound = bind(tcp_, options.host, options.port); !bound) return bound;
  return options.websocket ? listen_for_websockets(*options.websocket) : sim::Result<>();
}

sim::Result<> ClientAcceptor::listen_for_websockets(const WebSocketOptions& options) {
  auto origins = Origins::parse(options.origins, uses_.tokens.are_required());
  if (!origins) return origins.error();
  origins_ = *std::move(origins);
  auto proxies = Proxies::parse(options.proxies);
  if (!proxies) return proxies.error();
  proxies_ = *std::move(proxies);
  return bind(websocket_, options.host, options.port);
}

sim::Result<> ClientAcceptor::bind(Listener& listener, const std::string& host, std::uint16_t port) {
  try {
    const auto found = asio::ip::tcp::resolver(*io_).resolve(host, std::to_string(port));
    listener.acceptor = {*io_, found.begin()->endpoint()};
    listener.port = listener.acceptor.local_endpoint().port();
  } catch (const boost::system::system_error& error) {
    return sim::Error{
        fmt::format("cannot listen on {}, port {}: {}", sim::quote(host), port, error.code().message())};
  }
  return {};
}

void ClientAcceptor::open(const ScenarioMatches& names) {
  names_ = &names;
  accept(tcp_);
  if (websocket_.acceptor.is_open()) accept(websocket_);
}

void ClientAcceptor::close() {
  tcp_.acceptor.close();
  websocket_.acceptor.close();
  for (const auto& [client, handshake] : std::exchange(handshakes_, {})) handshake.peer->drop();
}

void ClientAcceptor::accept(Listener& listener) {
  listener.acceptor.async_accept([this, &listener](boost::system::error_code error, Socket socket) {
    if (!listener.acceptor.is_open()) return;
    if (!error) {
      greet(std::move(socket), &listener == &websocket_);
      accept(listener);
      return;
    }
    uses_.log.write_rationed(Log::Source::strangers, LogLevel::warning, {},
                             "cannot accept a connection: " + error.message());
    listener.pause.expires_after(pause_after_failed_accept);
    listener.pause.async_wait([this, &listener](boost::system::error_code /*error*/) { accept(listener); });
  });
}

std::unique_ptr<Transport> ClientAcceptor::make_transport(bool is_websocket) const {
  std::unique_ptr<Transport> transport = is_websocket
                                             ? make_websocket_transport(uses_.options.limits, origins_)
                                             : std::make_unique<PlainTransport>();
  return certificate_ ? make_tls_transport(*certificate_, std::move(transport)) : std::move(transport);
}

void ClientAcceptor::greet(Socket socket, bool is_websocket) {
  boost::system::error_code error;
  const asio::ip::address from = socket.remote_endpoint(error).address();
  if (error || socket.set_option(asio::ip::tcp::no_delay(true), error)) return;
  setsockopt(socket.native_handle(), IPPROTO_TCP, TCP_NOTSENT_LOWAT, &most_unsent_system_bytes, sizeof(int));

  const auto client = static_cast<ClientId>(++connections_);
  const ConnectionLimiter::Answer entry =
      is_websocket && proxies_.contain(from) ? uses_.limiter.enter_unnamed() : uses_.limiter.enter(from);
  const auto peer = std::make_shared<Peer>(client, std::move(socket), make_transport(is_websocket),
                                           entry.ticket, uses_.metrics);
  peer->start(this);
  if (entry.verdict != ConnectionLimiter::Verdict::admitted) {
    refuse_as_too_many(*peer, from, entry);
    return;
  }
  Handshake handshake{Greeter(uses_.options.limits, real_time()), asio::steady_timer(*io_), peer, from,
                      is_websocket};
  handshake.timer.expires_at(handshake.greeter.deadline());
  handshake.timer.async_wait([this, client](boost::system::error_code /*error*/) { received(client, {}); });
  handshakes_.emplace(client, std::move(handshake));
}

void ClientAcceptor::refuse_as_too_many(Peer& peer, const asio::ip::address& from,
                                        const ConnectionLimiter::Answer& entry) {
  const Rejection rejection =
      reject_too_many_connections(entry.verdict == ConnectionLimiter::Verdict::too_many_from_address);
  note_refusal(peer.id(), from, rejection);
  peer.queue(rejection.bytes);
  peer.close();
  if (!entry.ticket) peer.drop();
}

void ClientAcceptor::forwarded(ClientId client, std::string_view addresses) {
  const auto found = handshakes_.find(client);
  if (found == handshakes_.end() || !proxies_.contain(found->second.address)) return;
  Handshake& handshake = found->second;
  handshake.address = proxies_.client_of(handshake.address, addresses);
  // The proxy's ticket goes first, so that the connection never counts twice.
  handshake.peer->set_ticket(nullptr);
  const ConnectionLimiter::Answer entry = uses_.limiter.enter(handshake.address);
  handshake.peer->set_ticket(entry.ticket);
  if (entry.verdict == ConnectionLimiter::Verdict::admitted) return;
  refuse_as_too_many(*handshake.peer, handshake.address, entry);
  handshakes_.erase(found);
}

void ClientAcceptor::refused(ClientId client, const Rejection& rejection) {
  if (const auto found = handshakes_.find(client); found != handshakes_.end())
    note_refusal(client, found->second.address, rejection);
}

// No bytes means that the time is up.
void ClientAcceptor::received(ClientId client, std::string_view bytes) {
  const auto found = handshakes_.find(client);
  if (found == handshakes_.end()) return;
  Handshake& handshake = found->second;
  if (handshake.awaits_lookup) {
    if (bytes.empty()) refuse(client, reject_suspended_match());
    return;
  }
  Greeter::Answer answer = handshake.greeter.receive(bytes, real_time());
  if (const auto* rejection = std::get_if<Rejection>(&answer)) refuse(client, *rejection);
  if (auto* arrival = std::get_if<Arrival>(&answer)) route(handshake, std::move(*arrival));
}

void ClientAcceptor::route(Handshake& handshake, Arrival arrival) {
  const ClientId client = handshake.peer->id();
  if (const auto rejection = uses_.tokens.authorize(arrival, std::chrono::system_clock::now())) {
    refuse(client, *rejection);
    return;
  }
  if (!arrival.is_vouched_for && !arrival.rejoins) arrival.match = id_for(arrival.match);
  const std::optional<MatchRegistry::Entry> entry = uses_.matches.find(arrival.match);
  if (entry && entry->handle) {
    uses_.log.write_rationed(Log::Source::clients, LogLevel::debug, arrival.match,
                             fmt::format("client {} comes from {}", static_cast<std::uint64_t>(client),
                                         handshake.address.to_string()));
    hand_over(entry->handle, handshake.peer->detach(), std::move(arrival));
    handshakes_.erase(client);
  } else if (entry && entry->state == MatchRegistry::State::unrunnable) {
    refuse(client, reject_unrunnable_match(entry->unrunnable.cause));
  } else if (entry && entry->state == MatchRegistry::State::claimed) {
    refuse(client, reject_suspended_match());
  } else if (is_valid_match_id(arrival.match)) {
    handshake.awaits_lookup = true;
    look_up(client,
            {.match = arrival.match, .team = arrival.team, .seat = arrival.seat, .view = arrival.view},
            handshake.is_websocket);
  } else {
    refuse(client, reject_unknown_match(arrival.match, names_to_offer()));
  }
}

void ClientAcceptor::look_up(ClientId client, const Arrival& arrival, bool is_websocket) {
  const auto work = [this, client, arrival, is_websocket, names = names_to_offer()] {
    Rejection rejection = uses_.store.explain_absence(arrival, names, is_websocket);
    asio::post(*io_, [this, client, rejection = std::move(rejection)] { refuse(client, rejection); });
  };
  if (!lookups_.add_below(most_lookups, work)) refuse(client, reject_suspended_match());
}

void ClientAcceptor::refuse(ClientId client, const Rejection& rejection) {
  const auto found = handshakes_.extract(client);
  if (!found) return;
  note_refusal(client, found.mapped().address, rejection);
  Peer& peer = *found.mapped().peer;
  peer.queue(rejection.bytes);
  if (peer.can_be_told()) {
    peer.close();
  } else {
    peer.drop();
  }
}

void ClientAcceptor::note_refusal(ClientId client, const asio::ip::address& from,
                                  const Rejection& rejection) {
  uses_.metrics.count_refusal(rejection.reason);
  uses_.log.write_rationed(
      Log::Source::strangers, LogLevel::info, {},
      fmt::format("client {} from {} refused, {}: {}", static_cast<std::uint64_t>(client), from.to_string(),
                  rejection.reason, rejection.why));
}

std::string ClientAcceptor::id_for(const std::string& name) const {
  if (const auto named = names_->find(name); named != names_->end()) return named->second;
  if (!name.empty()) return name;
  if (names_->size() == 1) return names_->begin()->second;
  return names_->empty() ? uses_.matches.sole_id() : name;
}

// A backend's ids are its own business, so only the operator's scenarios are offered.
std::vector<std::string> ClientAcceptor::names_to_offer() const {
  std::vector<std::string> names;
  if (uses_.tokens.are_required()) return names;
  for (auto each = names_->begin(); each != names_->end() && names.size() < most_names_offered; ++each) {
    names.push_back(each->first);
  }
  return names;
}

}  // namespace phalanx::server
