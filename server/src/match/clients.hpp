#pragma once

#include <functional>
#include <map>
#include <optional>
#include <ranges>
#include <set>
#include <string>

#include "match/seats.hpp"
#include "match/send_queue.hpp"

namespace phalanx::server {

/// One connection to a match.
struct Client {
  ClientId id{};
  /// A spectator has neither.
  sim::SeatId seat = sim::SeatId::none;
  sim::Team team = sim::Team::none;
  /// Under fog, the team whose view it gets. With none it gets everything.
  sim::Team view = sim::Team::none;
  Encoding encoding;
  /// The hello's `client_id`. Whoever knows it can replace this client, so it is never written or logged.
  std::uint64_t rejoin_key = 0;
  std::uint64_t token_id = 0;
  std::string build;
  proto::FrameReader frames;
  SendQueue queue;
  /// While a full queue keeps ticks from the client, this is the last that it was sent.
  std::optional<sim::Tick> left_behind_at;
  /// The client has the state from which its rate group's next message starts.
  bool is_in_rate_group = false;
  /// It has asked for these units' options, which wait for that message.
  std::vector<sim::UnitId> awaited_options;

  Time heard_at;
  Time second_began_at;
  std::uint32_t messages_this_second = 0;
  /// The work that the client has been charged for is paid off at this time.
  Time paid_up_at;
  /// Its last ping, or else its welcome, gives these three.
  Time pinged_at;
  sim::Tick verified_tick;
  std::int32_t lag_ticks = 0;
  std::chrono::microseconds round_trip{0};
  std::uint32_t snapshot_requests = 0;
  bool awaits_snapshot = false;
  std::uint32_t desync_reports = 0;
};

/// Where an arrival is to sit, and what it is to see.
struct ClientPlace {
  sim::SeatId seat = sim::SeatId::none;
  sim::Team view = sim::Team::none;
};

/// The connections of one match. What is sent to them waits for the journal's last commit. Sending never
/// drops a client, so a reference to one holds until it is refused or leaves.
class Clients {
 public:
  Clients(Context& context, const Journal& journal, Seats& seats)
      : context_(&context), journal_(&journal), seats_(&seats) {}

  [[nodiscard]] std::variant<ClientPlace, Rejection> choose_place(const Arrival& arrival,
                                                                  const Simulation& simulation) const;
  /// Seats the client, in place of any connection that it may replace.
  Client& admit(ClientId id, Arrival arrival, ClientPlace place);
  /// Keeps an arrival, and what more comes from it, until the match can welcome it.
  void postpone(ClientId id, Arrival arrival, sim::Team view) {
    postponed_.emplace(id, Postponed{std::move(arrival), view});
  }
  [[nodiscard]] std::set<sim::Team> awaited_views() const;
  [[nodiscard]] bool has_postponed() const { return !postponed_.empty(); }
  std::map<ClientId, Arrival> take_postponed();
  /// Returns null if the client has gone.
  [[nodiscard]] Client* find(ClientId id);
  [[nodiscard]] auto all() { return std::views::values(clients_); }
  [[nodiscard]] auto watching(sim::Team view) {
    return all() | std::views::filter([view](const Client& client) { return client.view == view; });
  }
  [[nodiscard]] std::size_t size() const { return clients_.size(); }
  [[nodiscard]] bool are_enough(const MatchPolicy& policy) const;
  [[nodiscard]] std::vector<ClientView> views(sim::Tick present) const;

  /// Calls `handle` for each whole message, and refuses a client that floods or breaks the framing.
  void receive(ClientId id, std::string_view bytes,
               const std::function<void(Client&, const v1::ClientMessage&)>& handle);
  /// A message that costs the match more than its size does is charged to its sender, whose further messages
  /// wait while it is in debt.
  void charge(Client& client, Time::duration cost);
  [[nodiscard]] std::optional<Time> next_paid_up_at() const { return next_paid_up_at_; }
  /// Lists the clients whose messages have waited. Pass each to `receive`.
  std::vector<ClientId> take_waiting();
  void on_ping(Client& client, const v1::Ping& ping, sim::Tick present);
  void on_goodbye(const Client& client);
  void on_disconnect(ClientId id);

  [[nodiscard]] Bytes frames_for(const Client& client, const v1::ServerMessage& message) const;
  void send(Client& client, Bytes bytes);
  void send_snapshot(Client& client, LateBytes snapshot, Bytes preface = nullptr);
  /// Overtakes the held messages, so the bytes must depend on nothing in the journal.
  void send_ahead(Client& client, Bytes bytes);
  /// Lets out what has been waiting for the journal.
  void release();

  /// The client need not have been admitted. Its held messages are dropped, since a rejoin makes up for them.
  void refuse(ClientId id, const Rejection& rejection);
  /// Refuses all who have this view, or wait for it.
  void refuse_view(sim::Team view, const Rejection& rejection);
  /// Closes every connection for good, after sending `last_message` if there is one.
  void close_all(const Bytes& last_message = nullptr);
  [[nodiscard]] bool is_closed() const { return is_closed_; }

  /// Drops the clients that are silent, read nothing, or have overrun their queue, and the slowest
  /// spectators if together they hold too much memory.
  void drop_unresponsive();
  [[nodiscard]] std::optional<Time> next_check_at() const;

 private:
  struct Postponed {
    Arrival arrival;
    sim::Team view = sim::Team::none;
  };

  [[nodiscard]] std::variant<sim::SeatId, Rejection> choose_seat(const Arrival& arrival) const;
  [[nodiscard]] std::optional<ClientId> spectator_with(std::uint64_t rejoin_key) const;
  [[nodiscard]] std::optional<Rejection> check_responsive(const Client& client) const;
  [[nodiscard]] std::optional<Rejection> check_room_to_watch(const Arrival& arrival) const;
  /// Refuses a client that has sent more than may wait unread.
  void limit_unread(ClientId id, const proto::FrameReader& frames);
  void drop_slowest_spectators();
  void close(ClientId id);
  bool remove(ClientId id);

  Context* context_;
  const Journal* journal_;
  Seats* seats_;
  std::map<ClientId, Client> clients_;
  std::map<ClientId, Postponed> postponed_;
  std::optional<Time> next_paid_up_at_;
  /// No client's time is up before this.
  Time next_check_at_ = Time::max();
  bool is_closed_ = false;
};

/// Gives "client 7", for the log.
std::string client_name(ClientId id);

}  // namespace phalanx::server
