#include "match/clients.hpp"

#include <algorithm>

#include "match/words.hpp"
#include "phalanx/sim/diagnostics.hpp"

namespace phalanx::server {
namespace {

/// A client may be this far in debt before its messages wait.
constexpr std::chrono::milliseconds client_credit{100};
/// The libraries ping every second.
constexpr std::chrono::seconds ping_overdue_after{2};
/// A spectator who keeps up is never behind for this long.
constexpr std::chrono::seconds spectator_patience{2};
constexpr std::chrono::milliseconds time_between_spectator_checks{250};

std::optional<Rejection> check_game_code(const sim::Rules& rules, const Arrival& arrival) {
  if (!arrival.encoding.lockstep) return std::nullopt;
  std::vector<std::string> missing;
  for (const std::string& need : rules.needs) {
    if (std::ranges::count(arrival.game_code, need) == 0) missing.push_back(sim::quote(need));
  }
  if (missing.empty()) return std::nullopt;
  return reject(v1::REASON_MISSING_COMPONENTS,
                fill_in("lockstep needs the game's own {}; mirror mode does not", joined(missing, ", ")));
}

std::optional<Rejection> check_view(sim::Team view, const Arrival& arrival, const Simulation& simulation) {
  if (simulation.viewers().empty())
    return reject(v1::REASON_BAD_SEAT,
                  "this build has no team's view of the recording; watch it as a spectator");
  if (std::ranges::count(simulation.viewers(), view) == 0) {
    const std::string teams = fill_in("the teams are: {}", joined(simulation.column("teams", "id"), " "));
    return arrival.is_vouched_for
               ? reject(v1::REASON_TOKEN_INVALID,
                        "the token's 'view' must be a team's number, or 0; " + teams)
               : reject(v1::REASON_BAD_SEAT, fill_in("there is no team {}; {}", number(view), teams));
  }
  if (!arrival.encoding.lockstep) return std::nullopt;
  return reject(v1::REASON_FOG_NEEDS_MIRROR,
                "under fog a team is sent too little to run the battle; mirror mode works");
}

/// Returns how many messages the client has sent in the present second, with this one.
std::uint32_t count_message(Client& client, Time now) {
  if (now >= client.second_began_at + std::chrono::seconds(1)) {
    client.second_began_at = now;
    client.messages_this_second = 0;
  }
  return ++client.messages_this_second;
}

}  // namespace

std::variant<ClientPlace, Rejection> Clients::choose_place(const Arrival& arrival,
                                                           const Simulation& simulation) const {
  if (std::optional<Rejection> rejection = check_game_code(simulation.rules(), arrival))
    return *std::move(rejection);
  const std::variant<sim::SeatId, Rejection> choice = choose_seat(arrival);
  if (const auto* rejection = std::get_if<Rejection>(&choice)) return *rejection;
  ClientPlace place{std::get<sim::SeatId>(choice)};
  if (!simulation.has_fog()) return place;
  const bool watches = place.seat == sim::SeatId::none;
  place.view = watches ? arrival.view : (*seats_)[place.seat].team;
  if (place.view == sim::Team::none) return place;
  if (std::optional<Rejection> rejection = check_view(place.view, arrival, simulation))
    return *std::move(rejection);
  // Even a computer's view shows a player more than their own does.
  if (watches && !arrival.is_vouched_for && !context_->limits.open_views && simulation.keeps_secrets()) {
    return reject(v1::REASON_VIEW_NOT_ALLOWED,
                  "while humans play, a team's view needs a token, or a server with --open-views");
  }
  return place;
}

std::set<sim::Team> Clients::awaited_views() const {
  std::set<sim::Team> views;
  for (const auto& [id, waiting] : postponed_) views.insert(waiting.view);
  return views;
}

std::map<ClientId, Arrival> Clients::take_postponed() {
  std::map<ClientId, Arrival> arrivals;
  for (auto& [id, waiting] : std::exchange(postponed_, {})) arrivals.emplace(id, std::move(waiting.arrival));
  return arrivals;
}

Client& Clients::admit(ClientId id, Arrival arrival, ClientPlace place) {
  const sim::SeatId seat = place.seat;
  const bool watches = seat == sim::SeatId::none;
  const std::uint64_t key = arrival.client_id;
  if (const auto holder = watches ? spectator_with(key) : (*seats_)[seat].client) {
    // A slow network may bring a client's hello after its next one. The living connection must then retry.
    const bool is_same_client = key != 0 && clients_.at(*holder).rejoin_key == key;
    refuse(*holder, reject(v1::REASON_REPLACED, "a newer connection took its place", is_same_client));
  }
  next_check_at_ = std::min(next_check_at_, context_->now + clamp_wait(context_->limits.idle_time));
  if (watches) {
    next_check_at_ = std::min(next_check_at_, context_->now + time_between_spectator_checks);
  } else {
    seats_->take(seat, id, arrival);
  }
  clients_.emplace(id, Client{.id = id,
                              .seat = seat,
                              .team = watches ? sim::Team::none : (*seats_)[seat].team,
                              .view = place.view,
                              .encoding = arrival.encoding,
                              .rejoin_key = key,
                              .token_id = arrival.token_id,
                              .build = std::move(arrival.build),
                              .frames = std::move(arrival.frames),
                              .queue = SendQueue(*context_, id),
                              .heard_at = context_->now,
                              .second_began_at = context_->now,
                              .paid_up_at = context_->now,
                              .pinged_at = context_->now});
  return clients_.at(id);
}

std::variant<sim::SeatId, Rejection> Clients::choose_seat(const Arrival& arrival) const {
  std::variant<sim::SeatId, Rejection> choice =
      !arrival.team && !arrival.seat && spectator_with(arrival.client_id) ? sim::SeatId::none
                                                                          : seats_->choose(arrival);
  const auto* seat = std::get_if<sim::SeatId>(&choice);
  if (seat == nullptr || *seat != sim::SeatId::none) return choice;
  if (std::optional<Rejection> rejection = check_room_to_watch(arrival)) return *std::move(rejection);
  return choice;
}

std::optional<Rejection> Clients::check_room_to_watch(const Arrival& arrival) const {
  const Limits& limits = context_->limits;
  std::uint32_t spectators = 0;
  std::uint32_t with_this_token = 0;
  const std::optional<ClientId> replaced = spectator_with(arrival.client_id);
  for (const auto& [id, client] : clients_) {
    if (client.seat != sim::SeatId::none || id == replaced) continue;
    ++spectators;
    if (arrival.token_id != 0 && client.token_id == arrival.token_id) ++with_this_token;
  }
  if (spectators >= limits.max_spectators)
    return reject(v1::REASON_TOO_MANY_SPECTATORS,
                  fill_in("the match has its {} spectators", limits.max_spectators));
  if (arrival.token_id == 0 || with_this_token < limits.max_spectators_per_token) return std::nullopt;
  return reject(v1::REASON_TOO_MANY_SPECTATORS,
                fill_in("this token has its {} spectators", limits.max_spectators_per_token));
}

std::optional<ClientId> Clients::spectator_with(std::uint64_t rejoin_key) const {
  if (rejoin_key == 0) return std::nullopt;
  for (const auto& [id, client] : clients_) {
    if (client.seat == sim::SeatId::none && client.rejoin_key == rejoin_key) return id;
  }
  return std::nullopt;
}

Client* Clients::find(ClientId id) {
  const auto found = clients_.find(id);
  return found == clients_.end() ? nullptr : &found->second;
}

bool Clients::are_enough(const MatchPolicy& policy) const {
  return policy.wait_for_clients ? size() >= *policy.wait_for_clients : seats_->are_filled();
}

std::vector<ClientView> Clients::views(sim::Tick present) const {
  std::vector<ClientView> views;
  views.reserve(size());
  for (const auto& [id, client] : clients_) {
    views.push_back(
        {.id = id,
         .team = client.team,
         .seat = client.seat,
         .lockstep = client.encoding.lockstep,
         .lag_ticks = context_->now > client.pinged_at + ping_overdue_after ? present - client.verified_tick
                                                                            : client.lag_ticks,
         .round_trip = client.round_trip,
         .queued_bytes = client.queue.unsent_bytes(),
         .silence = std::chrono::floor<std::chrono::milliseconds>(context_->now - client.heard_at)});
  }
  return views;
}

void Clients::receive(ClientId id, std::string_view bytes,
                      const std::function<void(Client&, const v1::ClientMessage&)>& handle) {
  if (const auto early = postponed_.find(id); early != postponed_.end()) {
    early->second.arrival.frames.feed(bytes);
    limit_unread(id, early->second.arrival.frames);
  }
  Client* client = find(id);
  if (client == nullptr) return;
  if (!bytes.empty()) client->heard_at = context_->now;
  client->frames.feed(bytes);
  const std::uint32_t most = context_->limits.max_messages_per_second;
  // The client is looked up anew for each frame, since any frame may be its last.
  for (; client != nullptr; client = find(id)) {
    if (const Time due = client->paid_up_at - client_credit; due > context_->now) {
      next_paid_up_at_ = std::min(next_paid_up_at_.value_or(due), due);
      limit_unread(id, client->frames);
      return;
    }
    const auto frame = client->frames.next();
    if (!frame) {
      refuse(id, reject(v1::REASON_BAD_FRAME, frame.error().message));
      return;
    }
    const std::optional<std::string_view>& payload = *frame;
    if (!payload) return;
    if (count_message(*client, context_->now) > most) {
      refuse(id, reject(v1::REASON_FLOODING, fill_in("the client sent over {} messages in a second", most)));
      return;
    }
    v1::ClientMessage message;
    if (!message.ParseFromArray(payload->data(), static_cast<int>(payload->size()))) message.Clear();
    handle(*client, message);
  }
}

void Clients::limit_unread(ClientId id, const proto::FrameReader& frames) {
  if (frames.buffered_bytes() > 4 * context_->limits.max_client_frame_bytes)
    refuse(id, reject(v1::REASON_FLOODING, "the client sends faster than it can be answered"));
}

void Clients::charge(Client& client, Time::duration cost) {
  client.paid_up_at = std::max(client.paid_up_at, context_->now) + cost;
}

std::vector<ClientId> Clients::take_waiting() {
  next_paid_up_at_.reset();
  std::vector<ClientId> waiting;
  for (const Client& client : all()) {
    if (client.frames.buffered_bytes() > 0) waiting.push_back(client.id);
  }
  return waiting;
}

void Clients::on_ping(Client& client, const v1::Ping& ping, sim::Tick present) {
  client.pinged_at = context_->now;
  client.verified_tick = {std::clamp(ping.tick(), 0, present.count)};
  client.lag_ticks = present - client.verified_tick;
  client.round_trip = std::chrono::microseconds(ping.round_trip_us());
  v1::ServerMessage message;
  message.mutable_pong()->set_stamp(ping.stamp());
  send_ahead(client, to_frames(message));
}

void Clients::on_goodbye(const Client& client) {
  const sim::SeatId seat = client.seat;
  context_->inform(client_name(client.id) + " said goodbye");
  close(client.id);
  if (seat != sim::SeatId::none) (*seats_)[seat].disconnected_at.reset();
}

void Clients::on_disconnect(ClientId id) {
  if (remove(id)) context_->inform(client_name(id) + " left");
}

Bytes Clients::frames_for(const Client& client, const v1::ServerMessage& message) const {
  return to_frames(message, client.encoding.zstd, context_->limits.max_server_frame_bytes);
}

void Clients::send(Client& client, Bytes bytes) {
  client.queue.push(std::move(bytes), journal_->committed(), journal_->stored());
  if (client.queue.is_overrun()) next_check_at_ = context_->now;
}

void Clients::send_snapshot(Client& client, LateBytes snapshot, Bytes preface) {
  client.queue.push_snapshot(std::move(preface), std::move(snapshot), journal_->committed());
  client.queue.release(journal_->stored());
  if (client.queue.is_overrun()) next_check_at_ = context_->now;
}

void Clients::send_ahead(Client& client, Bytes bytes) {
  client.queue.push_ahead(std::move(bytes));
  if (client.queue.is_overrun()) next_check_at_ = context_->now;
}

void Clients::release() {
  for (Client& client : all()) client.queue.release(journal_->stored());
}

void Clients::refuse(ClientId id, const Rejection& rejection) {
  context_->outbox.sends.push_back({id, rejection.bytes});
  context_->outbox.counts.refusals.push_back(rejection.reason);
  context_->warn(fill_in("{} refused, {}: {}", client_name(id), rejection.reason, rejection.why));
  close(id);
}

void Clients::refuse_view(sim::Team view, const Rejection& rejection) {
  std::vector<ClientId> ids;
  for (const Client& client : watching(view)) ids.push_back(client.id);
  for (const auto& [id, waiting] : postponed_) {
    if (waiting.view == view) ids.push_back(id);
  }
  for (const ClientId id : ids) refuse(id, rejection);
}

void Clients::close(ClientId id) {
  context_->outbox.closes.push_back(id);
  remove(id);
}

void Clients::close_all(const Bytes& last_message) {
  while (!clients_.empty() || has_postponed()) {
    const ClientId id = has_postponed() ? postponed_.begin()->first : clients_.begin()->first;
    if (last_message) context_->outbox.sends.push_back({id, last_message});
    close(id);
  }
  is_closed_ = true;
}

bool Clients::remove(ClientId id) {
  const Client* client = find(id);
  if (client != nullptr && client->seat != sim::SeatId::none) seats_->vacate(client->seat);
  postponed_.erase(id);
  return clients_.erase(id) > 0;
}

std::optional<Rejection> Clients::check_responsive(const Client& client) const {
  const std::chrono::milliseconds patience = context_->limits.idle_time;
  const auto is_long_ago = [&](Time time) { return context_->now >= time + clamp_wait(patience); };
  if (client.queue.is_overrun()) return reject(v1::REASON_TOO_SLOW, "the client asks faster than it reads");
  if (const std::optional<Time> stuck = client.queue.stuck_since(); stuck && is_long_ago(*stuck)) {
    return reject(v1::REASON_TOO_SLOW, fill_in("the client read nothing for {} ms", patience.count()));
  }
  if (!is_long_ago(client.heard_at)) return std::nullopt;
  return reject(v1::REASON_IDLE, fill_in("the client sent nothing for {} ms", patience.count()));
}

// Spectators share their messages, so the sum may be far more than the memory that they hold. That is why
// only those who have been behind for some time are dropped.
void Clients::drop_slowest_spectators() {
  std::vector<const Client*> slow;
  std::size_t unsent_bytes = 0;
  for (const Client& client : all()) {
    if (client.seat != sim::SeatId::none) continue;
    next_check_at_ = context_->now + time_between_spectator_checks;
    unsent_bytes += client.queue.unsent_bytes();
    if (client.queue.behind_since() <= context_->now - spectator_patience) slow.push_back(&client);
  }
  std::ranges::sort(slow, {}, [](const Client* client) { return client->queue.behind_since(); });
  for (const Client* client : slow) {
    if (unsent_bytes <= context_->limits.max_spectator_queue_bytes) return;
    unsent_bytes -= client->queue.unsent_bytes();
    refuse(client->id,
           reject(v1::REASON_TOO_SLOW, "the spectators have too much unread, and this one is slowest"));
  }
}

void Clients::drop_unresponsive() {
  next_check_at_ = Time::max();
  drop_slowest_spectators();
  for (auto next = clients_.begin(); next != clients_.end();) {
    const Client& client = (next++)->second;
    if (const std::optional<Rejection> rejection = check_responsive(client)) {
      refuse(client.id, *rejection);
    } else {
      const Time oldest = std::min(client.heard_at, client.queue.stuck_since().value_or(Time::max()));
      next_check_at_ = std::min(next_check_at_, oldest + clamp_wait(context_->limits.idle_time));
    }
  }
}

std::optional<Time> Clients::next_check_at() const {
  return clients_.empty() ? std::nullopt : std::optional(next_check_at_);
}

std::string client_name(ClientId id) { return fill_in("client {}", static_cast<std::uint64_t>(id)); }

}  // namespace phalanx::server
