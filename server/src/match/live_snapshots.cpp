#include "match/live_snapshots.hpp"

#include <algorithm>

#include "phalanx/proto/delta.hpp"

namespace phalanx::server {
namespace {

/// A state of up to this size, which is some 500 units, is encoded sooner than another thread could answer.
constexpr std::size_t most_cells_encoded_in_place = 32'768;
constexpr std::chrono::milliseconds time_between_copies{500};

}  // namespace

bool LiveSnapshots::is_large() const {
  std::size_t cells = 0;
  for (const sim::Table& table : feed_->state().tables) cells += table.rows() * table.columns();
  return cells > most_cells_encoded_in_place;
}

std::optional<Time> LiveSnapshots::available_at() const {
  if (has_copied_this_tick_ || !next_copy_at_) return context_->now;
  return jobs_ > 0 ? std::nullopt : next_copy_at_;
}

LateBytes LiveSnapshots::make(const Client& client, bool is_skipping, CommandLog::Fates fates) {
  const bool zstd = client.encoding.zstd;
  LateBytes own;
  LateBytes& made = fates.empty() ? shared_.at((is_skipping ? 2U : 0U) + (zstd ? 1U : 0U)) : own;
  if (made) return made;

  v1::ServerMessage message;
  v1::Snapshot& snapshot = *message.mutable_snapshot();
  snapshot.set_tick(feed_->tick().count);
  snapshot.set_hash(feed_->hash());
  snapshot.set_skipped_ahead(is_skipping);
  *snapshot.mutable_fates() = std::move(fates);
  const auto frames = std::make_shared<Bytes>();
  made = frames;
  if (!is_large()) {
    *snapshot.mutable_state() = proto::make_snapshot(feed_->state());
    *frames = clients_->frames_for(client, message);
    return frames;
  }

  std::shared_ptr<const sim::State> copy = copy_.lock();
  if (!copy) copy_ = copy = std::make_shared<const sim::State>(feed_->state());
  has_copied_this_tick_ = true;
  next_copy_at_ = context_->now + time_between_copies;
  ++jobs_;
  context_->outbox.jobs.push_back({.tick = feed_->tick(),
                                   .zstd = zstd,
                                   .max_frame_bytes = context_->limits.max_server_frame_bytes,
                                   .live = std::make_shared<const LiveSnapshot>(
                                       LiveSnapshot{std::move(message), std::move(copy), frames}),
                                   .view = view_});
  return frames;
}

void LiveSnapshots::deliver(const LiveSnapshot& snapshot, const sim::Result<Bytes>& frames) {
  --jobs_;
  if (frames) {
    *snapshot.frames = *frames;
    clients_->release();
    return;
  }
  context_->warn(frames.error().message);
  std::ranges::replace(shared_, LateBytes(snapshot.frames), LateBytes());
  std::vector<ClientId> waiting;
  for (const Client& client : clients_->all()) {
    if (client.queue.awaits(snapshot.frames)) waiting.push_back(client.id);
  }
  const Rejection rejection =
      reject(v1::REASON_NO_SNAPSHOT, "the server cannot make a snapshot just now", true);
  for (const ClientId client : waiting) clients_->refuse(client, rejection);
}

void LiveSnapshots::forget() {
  shared_ = {};
  copy_.reset();
  has_copied_this_tick_ = false;
}

}  // namespace phalanx::server
