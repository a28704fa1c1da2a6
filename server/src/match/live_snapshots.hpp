#pragma once

#include <array>
#include <memory>
#include <optional>

#include "match/clients.hpp"
#include "match/command_log.hpp"
#include "match/feed.hpp"

namespace phalanx::server {

/// A state that has been copied out of its match, for another thread to encode.
struct LiveSnapshot {
  /// The message lacks only the state.
  v1::ServerMessage message;
  std::shared_ptr<const sim::State> state;
  /// The match's own thread puts the frames here.
  std::shared_ptr<Bytes> frames;
};

/// Makes the snapshots of a feed's present tick, for clients that join or are skipped ahead. All who need one
/// on the same tick share it. A large state is encoded on another thread, and is copied for that only now and
/// then.
class LiveSnapshots {
 public:
  LiveSnapshots(Context& context, Clients& clients, const Feed& feed, sim::Team view)
      : context_(&context), clients_(&clients), feed_(&feed), view_(view) {}

  /// Callers that can wait ask for no snapshot before this. It is empty while the last one is being encoded.
  [[nodiscard]] std::optional<Time> available_at() const;
  LateBytes for_joining(const Client& client) { return make(client, false, {}); }
  LateBytes for_skipping(const Client& client, CommandLog::Fates fates) {
    return make(client, true, std::move(fates));
  }
  void deliver(const LiveSnapshot& snapshot, const sim::Result<Bytes>& frames);
  /// Call it whenever the state has changed.
  void forget();

 private:
  [[nodiscard]] bool is_large() const;
  LateBytes make(const Client& client, bool is_skipping, CommandLog::Fates fates);

  Context* context_;
  Clients* clients_;
  const Feed* feed_;
  sim::Team view_;
  /// These are for joining and for skipping, each plain and compressed.
  std::array<LateBytes, 4> shared_;
  std::weak_ptr<const sim::State> copy_;
  bool has_copied_this_tick_ = false;
  std::optional<Time> next_copy_at_;
  int jobs_ = 0;
};

}  // namespace phalanx::server
