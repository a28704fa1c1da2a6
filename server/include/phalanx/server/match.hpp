#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string_view>

#include "phalanx/content/scenario.hpp"
#include "phalanx/proto/storage.hpp"
#include "phalanx/server/greeter.hpp"
#include "phalanx/server/limits.hpp"
#include "phalanx/server/outbox.hpp"

namespace phalanx::server {

struct MatchOptions {
  /// The clock starts once this many clients are there. By default, as many as there are teams.
  std::optional<std::size_t> wait_for_clients;
  /// Times the rules' tick rate.
  double speed = 1;
  Limits limits;
};

/// One battle and its clients. It is given bytes and the time, and leaves what is to be done in an
/// outbox. It has one owner at a time, and no locks. Whatever throws inside it ends this match alone.
class Match {
 public:
  /// Writes tick 0 to the recording, which must outlive the match.
  static sim::Result<Match> create(content::Scenario scenario, const MatchOptions& options,
                                   proto::Sink& recording);

  Match(Match&& other) noexcept;
  Match& operator=(Match&& other) noexcept;
  ~Match();

  void join(ClientId client, Arrival arrival, Time now);
  /// The calls that name a client do nothing once it has been closed.
  void receive(ClientId client, std::string_view bytes, Time now);
  /// This many of the bytes for a client have left its queue.
  void sent(ClientId client, std::size_t bytes, Time now);
  void deliver(const SnapshotJob& job, const sim::Result<Bytes>& snapshot, Time now);
  void leave(ClientId client, Time now);
  /// Runs one tick at most, so that a match that is behind still hears its clients.
  void advance(Time now);
  /// Ends the match where it stands, and closes its clients.
  void stop(Time now);

  [[nodiscard]] Outbox take_outbox();
  /// When `advance` next has something to do. It may be in the past.
  [[nodiscard]] std::optional<Time> wake_at() const;
  /// It is over, and has no clients.
  [[nodiscard]] bool is_done() const;

 private:
  class Logic;
  explicit Match(std::unique_ptr<Logic> logic);

  std::unique_ptr<Logic> logic_;
};

/// Reads the match's recording, and touches nothing of the match, so any thread may call it.
sim::Result<Bytes> rebuild_snapshot(const SnapshotJob& job, proto::Source& recording);

}  // namespace phalanx::server
