#pragma once

#include <chrono>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "match/journal.hpp"
#include "match/messages.hpp"
#include "match/send_queue.hpp"

namespace phalanx::server {

/// One connection to a match.
struct Member {
  ClientId id{};
  /// None for a spectator.
  sim::Team team = sim::Team::none;
  Encoding encoding;
  /// Whoever knows it can take this member's place, so it is never written or logged.
  std::uint64_t client_id = 0;
  std::string build;
  proto::FrameReader frames;
  SendQueue queue;
  /// The last tick that it was sent, while it gets no more.
  std::optional<sim::Tick> left_behind_at;
  /// It has the state from which the next message at its lower rate starts.
  bool is_in_stride = false;

  Time heard_at;
  Time second_began_at;
  std::uint32_t messages_this_second = 0;
  std::int32_t lag_ticks = 0;
  std::chrono::microseconds round_trip{0};
  std::uint32_t snapshot_requests = 0;
  bool awaits_snapshot = false;
  std::uint32_t desync_reports = 0;
};

/// The clients of one match. What is sent to them waits for the journal's last commit. Sending never
/// drops a member, so a reference to one holds until it is refused or forgotten.
class Audience {
 public:
  struct Departure {
    ClientId client{};
    sim::Team team = sim::Team::none;
  };

  Audience(Context& context, const Journal& journal) : context_(&context), journal_(&journal) {}

  Member& add(ClientId client, sim::Team team, Arrival arrival);
  /// Null if it has gone.
  [[nodiscard]] Member* find(ClientId client);
  [[nodiscard]] std::size_t size() const { return members_.size(); }
  [[nodiscard]] std::size_t spectators() const;
  [[nodiscard]] std::optional<ClientId> spectator_with(std::uint64_t client_id) const;

  template <class Visit>
  void for_each(const Visit& visit) {
    for (auto& [client, member] : members_) visit(member);
  }
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (const auto& [client, member] : members_) visit(member);
  }

  void send(Member& member, Bytes bytes);
  void send_snapshot(Member& member, Bytes bytes);
  /// For what rests on nothing in the journal.
  void send_ahead(Member& member, Bytes bytes);
  /// Lets out what has been waiting for the journal.
  void release();

  /// It need not be a member yet. What was held for it is dropped: it can learn that by coming back.
  void refuse(ClientId client, const Refusal& refusal);
  void close(ClientId client);
  /// With the last words, if there are any.
  void close_all(const Bytes& last_words = nullptr);
  void forget(ClientId client);
  /// Those who have gone since the last call.
  std::vector<Departure> take_departures() { return std::exchange(departures_, {}); }

  /// Drops those who are silent, read nothing, or have overrun their queue.
  void sweep();
  [[nodiscard]] std::optional<Time> sweep_at() const;

 private:
  [[nodiscard]] std::optional<Refusal> objection_to(const Member& member) const;
  void watch_for_overrun(const Member& member);

  Context* context_;
  const Journal* journal_;
  std::map<ClientId, Member> members_;
  std::vector<Departure> departures_;
  /// No member's time is up before this.
  Time sweep_at_ = Time::max();
};

/// "client 7"
std::string client_name(ClientId client);
/// "team 2", or "a spectator".
std::string seat_name(sim::Team team);

}  // namespace phalanx::server
