#pragma once

#include <cstddef>
#include <map>
#include <string>

#include "match/messages.hpp"

namespace phalanx::server {

struct Member {
  /// None for a spectator.
  sim::Team team = sim::Team::none;
  Encoding encoding;
  proto::FrameReader frames;
  std::size_t queued_bytes = 0;
  std::size_t largest_snapshot_bytes = 0;
  std::uint32_t snapshot_requests = 0;
  bool awaits_snapshot = false;
};

/// The clients of one match, and how much each has yet to read. Sending may drop a client.
class Audience {
 public:
  Audience(Outbox& outbox, std::size_t max_queue_bytes)
      : outbox_(&outbox), max_queue_bytes_(max_queue_bytes) {}

  void add(ClientId client, Member member) { members_.emplace(client, std::move(member)); }
  /// Null if it has gone.
  [[nodiscard]] Member* find(ClientId client);
  [[nodiscard]] std::size_t size() const { return members_.size(); }
  [[nodiscard]] bool is_taken(sim::Team team) const;

  void send(ClientId client, Bytes bytes);
  /// A snapshot may be larger than the queue's limit, so it does not count against it.
  void send_snapshot(ClientId client, Bytes bytes);
  /// `bytes_for` takes an Encoding.
  template <class BytesFor>
  void broadcast(const BytesFor& bytes_for) {
    for (auto next = members_.begin(); next != members_.end();) {
      const auto& [client, member] = *next++;
      send(client, bytes_for(member.encoding));
    }
  }

  /// It need not be a member yet.
  void refuse(ClientId client, const Refusal& refusal);
  void forget(ClientId client) { members_.erase(client); }
  void close_all();

 private:
  Outbox* outbox_;
  std::size_t max_queue_bytes_;
  std::map<ClientId, Member> members_;
};

/// "client 7"
std::string client_name(ClientId client);

}  // namespace phalanx::server
