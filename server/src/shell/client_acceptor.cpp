#include "shell/client_acceptor.hpp"

#include <fmt/format.h>
#include <netinet/tcp.h>

#include <utility>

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
  try {
    const auto found = asio::ip::tcp::resolver(*io_).resolve(options.host, std::to_string(options.port));
    acceptor_ = {*io_, found.begin()->endpoint()};
    port_ = acceptor_.local_endpoint().port();
  } catch (const boost::system::system_error& error) {
    return sim::Error{fmt::format("cannot listen on {}, port {}: {}", sim::quote(options.host), options.port,
                                  error.code().message())};
  }
  return {};
}

void ClientAcceptor::open(const ScenarioMatches& names) {
  names_ = &names;
  accept();
}

void ClientAcceptor::close() {
  acceptor_.close();
  for (const auto& [client, handshake] : std::exchange(handshakes_, {})) handshake.peer->drop();
}

void ClientAcceptor::accept() {
  acceptor_.async_accept([this](boost::system::error_code error, Socket socket) {
    if (!acceptor_.is_open()) return;
    if (!error) {
      greet(std::move(socket));
      accept();
      return;
    }
    uses_.log.write_rationed(Log::Source::strangers, LogLevel::warning, {},
                             "cannot accept a connection: " + error.message());
    pause_.expires_after(pause_after_failed_accept);
    pause_.async_wait([this](boost::system::error_code /*error*/) { accept(); });
  });
}

void ClientAcceptor::greet(Socket socket) {
  boost::system::error_code error;
  const asio::ip::address from = socket.remote_endpoint(error).address();
  if (error || socket.set_option(asio::ip::tcp::no_delay(true), error)) return;
  setsockopt(socket.native_handle(), IPPROTO_TCP, TCP_NOTSENT_LOWAT, &most_unsent_system_bytes, sizeof(int));

  const auto client = static_cast<ClientId>(++connections_);
  const ConnectionLimiter::Answer entry = uses_.limiter.enter(from);
  const auto peer = std::make_shared<Peer>(
      client, std::move(socket),
      certificate_ ? make_tls_transport(*certificate_) : std::make_unique<PlainTransport>(), entry.ticket,
      uses_.metrics);
  peer->start(this);
  if (entry.verdict != ConnectionLimiter::Verdict::admitted) {
    const Rejection rejection =
        reject_too_many_connections(entry.verdict == ConnectionLimiter::Verdict::too_many_from_address);
    note_refusal(client, from.to_string(), rejection);
    peer->queue(rejection.bytes);
    peer->close();
    if (!entry.ticket) peer->drop();
    return;
  }
  Handshake handshake{Greeter(uses_.options.limits, real_time()), asio::steady_timer(*io_), peer,
                      from.to_string()};
  handshake.timer.expires_at(handshake.greeter.deadline());
  handshake.timer.async_wait([this, client](boost::system::error_code /*error*/) { received(client, {}); });
  handshakes_.emplace(client, std::move(handshake));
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
    uses_.log.write_rationed(
        Log::Source::clients, LogLevel::debug, arrival.match,
        fmt::format("client {} comes from {}", static_cast<std::uint64_t>(client), handshake.address));
    hand_over(entry->handle, handshake.peer->detach(), std::move(arrival));
    handshakes_.erase(client);
  } else if (entry && entry->state == MatchRegistry::State::unrunnable) {
    refuse(client, reject_unrunnable_match(entry->unrunnable.cause));
  } else if (entry && entry->state == MatchRegistry::State::claimed) {
    refuse(client, reject_suspended_match());
  } else if (is_valid_match_id(arrival.match)) {
    handshake.awaits_lookup = true;
    look_up(client,
            {.match = arrival.match, .team = arrival.team, .seat = arrival.seat, .view = arrival.view});
  } else {
    refuse(client, reject_unknown_match(arrival.match, names_to_offer()));
  }
}

void ClientAcceptor::look_up(ClientId client, const Arrival& arrival) {
  const auto work = [this, client, arrival, names = names_to_offer()] {
    Rejection rejection = uses_.store.explain_absence(arrival, names);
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

void ClientAcceptor::note_refusal(ClientId client, const std::string& address, const Rejection& rejection) {
  uses_.metrics.count_refusal(rejection.reason);
  uses_.log.write_rationed(
      Log::Source::strangers, LogLevel::info, {},
      fmt::format("client {} from {} refused, {}: {}", static_cast<std::uint64_t>(client), address,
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
