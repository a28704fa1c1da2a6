#include "match/audience.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace phalanx::server {

Member* Audience::find(ClientId client) {
  const auto found = members_.find(client);
  return found == members_.end() ? nullptr : &found->second;
}

bool Audience::is_taken(sim::Team team) const {
  return std::ranges::any_of(members_, [&](const auto& entry) { return entry.second.team == team; });
}

void Audience::send(ClientId client, Bytes bytes) {
  Member* member = find(client);
  if (member == nullptr) return;
  if (member->queued_bytes > max_queue_bytes_ + member->largest_snapshot_bytes) {
    refuse(client,
           {v1::REASON_TOO_SLOW, fmt::format("the client fell {} bytes behind", member->queued_bytes)});
    return;
  }
  member->queued_bytes += bytes->size();
  outbox_->sends.push_back({client, std::move(bytes)});
}

void Audience::send_snapshot(ClientId client, Bytes bytes) {
  if (Member* member = find(client)) {
    member->largest_snapshot_bytes = std::max(member->largest_snapshot_bytes, bytes->size());
  }
  send(client, std::move(bytes));
}

void Audience::refuse(ClientId client, const Refusal& refusal) {
  outbox_->sends.push_back({client, pack(refusal)});
  outbox_->closes.push_back(client);
  outbox_->notes.push_back({true, fmt::format("{} refused: {}", client_name(client), refusal.message)});
  forget(client);
}

void Audience::close_all() {
  for (const auto& [client, member] : members_) outbox_->closes.push_back(client);
  members_.clear();
}

std::string client_name(ClientId client) {
  return fmt::format("client {}", static_cast<std::uint64_t>(client));
}

}  // namespace phalanx::server
