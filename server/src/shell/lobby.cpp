#include "shell/lobby.hpp"

#include <fmt/format.h>
#include <netinet/tcp.h>

#include <utility>

#include "shell/worker.hpp"

namespace phalanx::server {
namespace {

constexpr std::chrono::milliseconds pause_after_failed_accept{100};
constexpr std::size_t most_names_offered = 8;
constexpr std::size_t most_lookups = 256;
/// Without this the system would hoard megabytes of old ticks for a client that does not read.
constexpr int most_unsent_system_bytes = 128 << 10;

// A match with both a result and a marker is still to show its last ticks to players who were cut off.
Rejection answer_from_disk(const std::string& id, bool is_expected, const std::vector<std::string>& names,
                           const Services& services) {
  if (is_expected || services.has_marker(id)) return reject_suspended_match();
  const auto result = services.results.get(id);
  if (!result) return reject_suspended_match();
  if (const std::optional<MatchResult>& known = *result) return reject_finished_match(*known);
  return reject_unknown_match(id, names);
}

void hand_over(const std::shared_ptr<Peer>& peer, Arrival arrival, Place place) {
  asio::post(place.worker->io(), [peer, arrival = std::move(arrival), place]() mutable {
    if (Runner* runner = place.worker->find(place.serial)) {
      runner->admit(peer, std::move(arrival));
      return;
    }
    // The match has just left, and the next attempt finds out why.
    peer->start(nullptr);
    peer->queue(reject_suspended_match().bytes);
    peer->close();
  });
}

}  // namespace

sim::Result<> Lobby::listen() {
  const ServerOptions& options = services_->options;
  if (options.tls) {
    auto tls = TlsContext::load(*options.tls);
    if (!tls) return tls.error();
    tls_ = *std::move(tls);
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

void Lobby::open(const MatchNames& names) {
  names_ = &names;
  accept();
}

void Lobby::close() {
  acceptor_.close();
  for (const auto& [client, visitor] : std::exchange(visitors_, {})) visitor.peer->drop();
}

void Lobby::accept() {
  acceptor_.async_accept([this](boost::system::error_code error, Socket socket) {
    if (!acceptor_.is_open()) return;
    if (!error) {
      greet(std::move(socket));
      accept();
      return;
    }
    services_->log.write_rationed(Log::Source::strangers, LogLevel::warning, {},
                                  "cannot accept a connection: " + error.message());
    pause_.expires_after(pause_after_failed_accept);
    pause_.async_wait([this](boost::system::error_code /*error*/) { accept(); });
  });
}

void Lobby::greet(Socket socket) {
  boost::system::error_code error;
  const asio::ip::address from = socket.remote_endpoint(error).address();
  if (error || socket.set_option(asio::ip::tcp::no_delay(true), error)) return;
  setsockopt(socket.native_handle(), IPPROTO_TCP, TCP_NOTSENT_LOWAT, &most_unsent_system_bytes, sizeof(int));

  const auto client = static_cast<ClientId>(++connections_);
  const Census::Answer entry = services_->census.enter(from);
  const auto peer = std::make_shared<Peer>(client, std::move(socket),
                                           tls_ ? tls_->make_transport() : std::make_unique<PlainTransport>(),
                                           entry.ticket, services_->metrics);
  peer->start(this);
  if (entry.verdict != Census::Verdict::admitted) {
    const Rejection rejection =
        reject_too_many_connections(entry.verdict == Census::Verdict::too_many_from_address);
    note_refusal(client, from.to_string(), rejection);
    peer->queue(rejection.bytes);
    peer->close();
    if (!entry.ticket) peer->drop();
    return;
  }
  Visitor visitor{Greeter(services_->options.limits, real_time()), asio::steady_timer(*io_), peer,
                  from.to_string()};
  visitor.timer.expires_at(visitor.greeter.deadline());
  visitor.timer.async_wait([this, client](boost::system::error_code /*error*/) { received(client, {}); });
  visitors_.emplace(client, std::move(visitor));
}

// No bytes means that the time is up.
void Lobby::received(ClientId client, std::string_view bytes) {
  const auto found = visitors_.find(client);
  if (found == visitors_.end()) return;
  Visitor& visitor = found->second;
  if (visitor.awaits_lookup) {
    if (bytes.empty()) refuse(client, reject_suspended_match());
    return;
  }
  Greeter::Answer answer = visitor.greeter.receive(bytes, real_time());
  if (const auto* rejection = std::get_if<Rejection>(&answer)) refuse(client, *rejection);
  if (auto* arrival = std::get_if<Arrival>(&answer)) route(visitor, std::move(*arrival));
}

void Lobby::route(Visitor& visitor, Arrival arrival) {
  const ClientId client = visitor.peer->id();
  if (const auto rejection = services_->tokens.authorize(arrival, std::chrono::system_clock::now())) {
    refuse(client, *rejection);
    return;
  }
  if (!arrival.is_vouched_for && !arrival.rejoins) arrival.match = id_for(arrival.match);
  const std::optional<Directory::Entry> entry = services_->directory.find(arrival.match);
  if (entry && entry->place.worker != nullptr) {
    services_->log.write_rationed(
        Log::Source::clients, LogLevel::debug, arrival.match,
        fmt::format("client {} comes from {}", static_cast<std::uint64_t>(client), visitor.address));
    hand_over(visitor.peer->move_to(entry->place.worker->io()), std::move(arrival), entry->place);
    visitors_.erase(client);
  } else if (is_valid_match_id(arrival.match)) {
    visitor.awaits_lookup = true;
    look_up(client, arrival.match, entry.has_value());
  } else {
    refuse(client, reject_unknown_match(arrival.match, names_to_offer()));
  }
}

void Lobby::look_up(ClientId client, const std::string& id, bool is_expected) {
  const auto work = [this, client, id, is_expected, names = names_to_offer()] {
    Rejection rejection = answer_from_disk(id, is_expected, names, *services_);
    asio::post(*io_, [this, client, rejection = std::move(rejection)] { refuse(client, rejection); });
  };
  if (!services_->lookups.add_below(most_lookups, work)) refuse(client, reject_suspended_match());
}

void Lobby::refuse(ClientId client, const Rejection& rejection) {
  const auto found = visitors_.extract(client);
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

void Lobby::note_refusal(ClientId client, const std::string& address, const Rejection& rejection) {
  services_->metrics.count_refusal(rejection.reason);
  services_->log.write_rationed(
      Log::Source::strangers, LogLevel::info, {},
      fmt::format("client {} from {} refused, {}: {}", static_cast<std::uint64_t>(client), address,
                  rejection.reason, rejection.why));
}

std::string Lobby::id_for(const std::string& name) const {
  if (const auto named = names_->find(name); named != names_->end()) return named->second;
  if (!name.empty()) return name;
  if (names_->size() == 1) return names_->begin()->second;
  const std::vector<std::string> ids = services_->directory.first_ids(2);
  return names_->empty() && ids.size() == 1 ? ids.front() : name;
}

// A backend's ids are its own business, so only the operator's scenarios are offered.
std::vector<std::string> Lobby::names_to_offer() const {
  std::vector<std::string> names;
  if (services_->tokens.are_required()) return names;
  for (auto each = names_->begin(); each != names_->end() && names.size() < most_names_offered; ++each) {
    names.push_back(each->first);
  }
  return names;
}

}  // namespace phalanx::server
