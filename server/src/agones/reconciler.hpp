#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <utility>

#include "phalanx/server/agones_options.hpp"

namespace phalanx::server::agones {

using Moment = std::chrono::steady_clock::time_point;

/// The GameServer, as the sidecar last showed it.
struct GameServerStatus {
  std::string version;
  std::string state;
  /// Whether the GameServer has the label that keeps allocations away.
  bool is_draining = false;
  /// Both are 0 in a fleet with no `rooms` counter.
  std::int64_t rooms = 0;
  std::int64_t capacity = 0;
  /// HOST:PORT for players, once the GameServer has a node.
  std::optional<std::string> address;
  /// From the label that a fleet's update gives an old server: how long it goes on taking matches.
  std::optional<std::chrono::seconds> drain_after;
  /// As `address`, if the GameServer has a port called `websocket`.
  std::optional<std::string> websocket_address;

  friend bool operator==(const GameServerStatus&, const GameServerStatus&) = default;
};

/// The server, as its main thread last saw it.
struct Occupancy {
  std::int64_t matches = 0;
  /// How many matches have left memory so far.
  std::int64_t departed = 0;
  bool is_stopping = false;
  /// Whether it would refuse a new match, as it does while it is overloaded or its disk is in trouble.
  bool is_refusing = false;
};

struct Request {
  enum class Kind : std::uint8_t { ready, allocate, drain, count, shutdown };

  Kind kind = Kind::ready;
  /// The difference that a `count` request adds to the counter.
  std::int64_t change = 0;
  /// The capacity that a `count` request gives the counter, if that changes.
  std::optional<std::int64_t> capacity;

  friend bool operator==(Request, Request) = default;
};

/// Decides what to ask of Agones. It does no I/O and is told the time.
///
/// Allocations raise `rooms` at any moment, so the count is only ever changed by a difference, and since a
/// difference cannot safely be sent twice, each is sent once. What a lost request, a backend that never came
/// or a match taken over from another server leaves wrong is put right once it has lasted.
///
/// A server that drains or refuses matches keeps the counter's capacity at its count, so it offers no room.
class AgonesReconciler {
 public:
  explicit AgonesReconciler(const AgonesOptions& options) : options_(options) {}

  std::optional<Request> next(const GameServerStatus& status, const Occupancy& occupancy, Moment now);
  /// The sidecar has queued the last request.
  void on_accepted(Request request);

 private:
  /// What the sidecar has accepted since the GameServer last changed, and which it therefore may not show.
  struct Queued {
    std::int64_t change = 0;
    std::optional<std::int64_t> capacity;
  };

  std::optional<Request> next_for_state(const GameServerStatus& status, const Occupancy& occupancy,
                                        Moment now);
  std::optional<Request> next_for_counter(const GameServerStatus& status, const Occupancy& occupancy,
                                          Moment now);
  std::int64_t change_of_count(const GameServerStatus& status, const Occupancy& occupancy, Moment now);
  /// The part of the gap between the count and the matches that has been there for all of `time`.
  [[nodiscard]] std::int64_t lasting_gap(int sign, Moment::duration time, Moment now) const;

  AgonesOptions options_;
  bool is_ready_queued_ = false;
  /// Whether it has refused nothing for a whole beat, which is time enough for a slow disk to show.
  bool is_well_ = false;
  std::optional<Moment> willing_since_;
  std::optional<Moment> unwell_since_;
  std::optional<Moment> useless_since_;
  std::optional<Moment> outdated_since_;
  /// The capacity that the fleet gave the counter.
  std::int64_t full_capacity_ = 0;
  std::optional<std::int64_t> lowered_capacity_;
  std::int64_t released_ = 0;
  /// The count less the matches, each time that it changed.
  std::deque<std::pair<Moment, std::int64_t>> gaps_;
  GameServerStatus last_status_;
  Queued queued_;
};

}  // namespace phalanx::server::agones
