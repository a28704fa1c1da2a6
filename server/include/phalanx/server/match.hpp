#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "phalanx/proto/storage.hpp"
#include "phalanx/server/greeter.hpp"
#include "phalanx/server/limits.hpp"
#include "phalanx/server/outbox.hpp"
#include "phalanx/server/spec.hpp"
#include "phalanx/sim/match_phase.hpp"

namespace phalanx::server {

using Phase = sim::MatchPhase;
inline constexpr const auto& phase_names = sim::match_phase_names;

/// What a game's backend can do to a match. Each may be repeated.
enum class Control : std::uint8_t { pause, resume, end };

struct ClientView {
  ClientId id{};
  /// A spectator has neither.
  sim::Team team = sim::Team::none;
  sim::SeatId seat = sim::SeatId::none;
  bool lockstep = false;
  /// How far behind the server its last heartbeat was or, once the next is overdue, is by now.
  std::int32_t lag_ticks = 0;
  std::chrono::microseconds round_trip{0};
  std::size_t queued_bytes = 0;
  /// The client has sent nothing for this long, so `round_trip` is at least as old.
  std::chrono::milliseconds silence{0};
};

struct MatchView {
  std::string id;
  std::string scenario;
  std::uint64_t fingerprint = 0;
  std::uint64_t rules_hash = 0;
  std::uint64_t seed = 0;
  Phase phase = Phase::waiting;
  sim::Tick tick;
  /// The battle started with this many.
  std::size_t units = 0;
  std::vector<SeatStatus> seats;
  std::vector<ClientView> clients;
  /// The teams that have a view. There are none without fog.
  std::vector<sim::Team> viewers;
};

struct Resumed;

/// One battle and its clients. It is given bytes and the time, and leaves what is to be done in an
/// outbox. It has one owner at a time, and no locks. Whatever throws inside it ends this match alone.
///
/// Its recording is its write-ahead log. It tells a client nothing that a restart could make untrue: each
/// message waits until the bytes that it rests on are `stored`, so a stalled disk pauses the match.
class Match {
 public:
  /// The first outbox begins an empty recording. Once all of that is stored, the match survives a crash.
  static sim::Result<Match> create(MatchSpec spec, const Limits& limits, Time now);
  /// Goes on from what an earlier process stored. It may take long, so call it off the ticks' path.
  static Resumed resume(proto::Source& recording, const sim::Registry& registry, const Limits& limits,
                        Time now);

  Match(Match&& other) noexcept;
  Match& operator=(Match&& other) noexcept;
  ~Match();

  /// The executor runs a large battle's ticks, and must outlive the match.
  void use_executor(const sim::Executor& executor);

  void join(ClientId client, Arrival arrival, Time now);
  /// The calls that name a client do nothing once it has been closed.
  void receive(ClientId client, std::string_view bytes, Time now);
  /// This many of the bytes for a client have left its queue.
  void sent(ClientId client, std::size_t bytes, Time now);
  /// This many more of the bytes from `Outbox::journal` are safe.
  void stored(std::size_t bytes, Time now);
  void deliver(const SnapshotJob& job, const sim::Result<Bytes>& snapshot, Time now);
  void leave(ClientId client, Time now);
  /// Runs one tick at most, so that a match that is behind still hears its clients.
  void advance(Time now);
  /// The change survives a crash once `is_stored`.
  void control(Control control, Time now);
  /// Stores all that it has, and closes its clients with word to come back. It is then done.
  void suspend(Time now);
  /// The next outbox ends the journal so that `resume` would go on from this very tick. The match plays on.
  void checkpoint();

  /// The disk's time counts from `now`, if that is later than the call which wrote, so a slow tick is no
  /// stall.
  [[nodiscard]] Outbox take_outbox(Time now = {});
  /// When `advance` next has something to do. It may be in the past.
  [[nodiscard]] std::optional<Time> wake_at() const;
  [[nodiscard]] MatchView view() const;
  /// Whether all that it has put in a journal so far is safe.
  [[nodiscard]] bool is_stored() const;
  /// The match is over or suspended, has no clients, and waits for nothing.
  [[nodiscard]] bool is_done() const;
  /// The match was suspended while a player who had not said goodbye could still have come back to it.
  [[nodiscard]] bool awaits_player() const;

 private:
  class Logic;
  explicit Match(std::unique_ptr<Logic> logic);

  std::unique_ptr<Logic> logic_;
};

/// What a recording that was left unfinished comes to. With no match, no result and no error, the crash
/// came before the match was ever created, and the file can go.
struct Resumed {
  /// Cut the file to `sound_bytes` before appending its journal. One that had ended gives its result again.
  std::optional<Match> match;
  std::uint64_t sound_bytes = 0;
  /// `cannot_resume`, with the cause. Leave the file as it is. The id is empty if that was damaged too.
  std::optional<MatchResult> lost;
  /// The recording of a `lost` match is sound, and another build may be able to go on with it.
  bool needs_other_build = false;
  /// The file could not be read just now.
  std::optional<sim::Error> error;
};

// These read a match's recording and touch nothing of the match, so any thread may call them.
sim::Result<Bytes> rebuild_snapshot(const SnapshotJob& job, proto::Source& recording);
/// JSON: the first bad tick, the cells with both values, the commands around it and the client's build.
sim::Result<std::string> describe_desync(const DesyncJob& job, proto::Source& recording);

}  // namespace phalanx::server
