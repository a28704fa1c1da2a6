#include "match/snapshot_desk.hpp"

#include <algorithm>

namespace phalanx::server {
namespace {

constexpr std::chrono::seconds rest_per_snapshot{1};

}  // namespace

void SnapshotDesk::cancel(ClientId client) {
  std::erase_if(requests_, [&](const Request& request) { return request.job.client == client; });
}

void SnapshotDesk::on_delivered(ClientId client) {
  for (auto& [team, share] : shares_) {
    if (share.running_for == client) share.running_for.reset();
  }
}

std::optional<Time> SnapshotDesk::turn_of(const Request& request) const {
  if (request.rests_on > journal_->stored()) return std::nullopt;
  const auto found = shares_.find(request.team);
  if (found == shares_.end()) return context_->now;
  const Share& share = found->second;
  if (share.running_for) return std::nullopt;
  const std::int64_t burst = context_->limits.snapshot_burst;
  return share.rested_at.value_or(context_->now) - (burst - 1) * rest_per_snapshot;
}

void SnapshotDesk::dispatch() {
  const Time now = context_->now;
  for (auto next = requests_.begin(); next != requests_.end();) {
    if (turn_of(*next).value_or(Time::max()) > now) {
      ++next;
      continue;
    }
    Share& share = shares_[next->team];
    share.running_for = next->job.client;
    share.rested_at = std::max(share.rested_at.value_or(now), now) + rest_per_snapshot;
    context_->outbox.jobs.push_back(next->job);
    next = requests_.erase(next);
  }
}

std::optional<Time> SnapshotDesk::dispatch_at() const {
  std::optional<Time> earliest;
  for (const Request& request : requests_) {
    if (const std::optional<Time> turn = turn_of(request))
      earliest = std::min(earliest.value_or(*turn), *turn);
  }
  return earliest;
}

}  // namespace phalanx::server
