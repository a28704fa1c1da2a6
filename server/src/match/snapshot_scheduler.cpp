#include "match/snapshot_scheduler.hpp"

#include <algorithm>

#include "match/words.hpp"

namespace phalanx::server {
namespace {

constexpr std::chrono::seconds refill_per_snapshot{1};

}  // namespace

void SnapshotScheduler::request(Client& client, sim::Tick tick, bool has_run) {
  const Limits& limits = context_->limits;
  if (client.awaits_snapshot || client.snapshot_requests >= limits.max_snapshot_requests) {
    clients_->refuse(client.id, reject(v1::REASON_TOO_MANY_SNAPSHOTS,
                                       fill_in("a client may ask for one snapshot at a time, and {} in all",
                                               limits.max_snapshot_requests)));
    return;
  }
  if (!has_run) {
    clients_->refuse(client.id, reject(v1::REASON_NO_SNAPSHOT, fill_in("tick {} has not run", tick.count)));
    return;
  }
  journal_->flush();
  client.awaits_snapshot = true;
  ++client.snapshot_requests;
  context_->warn(fill_in("{} asks for the snapshot of tick {}", client_name(client.id), tick.count));
  requests_.push_back(
      {{client.id, tick, client.encoding.zstd, limits.max_server_frame_bytes, nullptr, client.view},
       client.seat,
       journal_->written()});
}

void SnapshotScheduler::deliver(const SnapshotJob& job, const sim::Result<Bytes>& snapshot) {
  for (auto& [seat, quota] : quotas_) {
    if (quota.running_for == job.client) quota.running_for.reset();
  }
  Client* client = clients_->find(job.client);
  if (client == nullptr) return;
  client->awaits_snapshot = false;
  if (snapshot) {
    clients_->send_snapshot(*client, std::make_shared<Bytes>(*snapshot));
    return;
  }
  context_->warn(snapshot.error().message);
  clients_->refuse(job.client, reject(v1::REASON_NO_SNAPSHOT,
                                      fill_in("the recording could not give tick {}", job.tick.count)));
}

std::optional<Time> SnapshotScheduler::ready_at(const Request& request) const {
  if (request.waits_for > journal_->stored()) return std::nullopt;
  const auto found = quotas_.find(request.seat);
  if (found == quotas_.end()) return context_->now;
  const Quota& quota = found->second;
  if (quota.running_for) return std::nullopt;
  const std::int64_t burst = context_->limits.snapshot_burst;
  return quota.refilled_at.value_or(context_->now) - (burst - 1) * refill_per_snapshot;
}

void SnapshotScheduler::dispatch() {
  const Time now = context_->now;
  for (const Request& request : std::exchange(requests_, {})) {
    if (clients_->find(request.job.client) == nullptr) continue;
    if (ready_at(request).value_or(Time::max()) > now) {
      requests_.push_back(request);
      continue;
    }
    Quota& quota = quotas_[request.seat];
    quota.running_for = request.job.client;
    quota.refilled_at = std::max(quota.refilled_at.value_or(now), now) + refill_per_snapshot;
    context_->outbox.jobs.push_back(request.job);
  }
}

std::optional<Time> SnapshotScheduler::dispatch_at() const {
  std::optional<Time> earliest;
  for (const Request& request : requests_) {
    if (const std::optional<Time> at = ready_at(request)) earliest = std::min(earliest.value_or(*at), *at);
  }
  return earliest;
}

}  // namespace phalanx::server
