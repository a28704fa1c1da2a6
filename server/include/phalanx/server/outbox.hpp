#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "phalanx/server/result.hpp"

namespace phalanx::server {

/// Match logic is told the time, and never reads a clock.
using Time = std::chrono::steady_clock::time_point;

/// Names a connection within its match. The caller never gives one twice.
enum class ClientId : std::uint64_t {};

/// The frames of one whole message, shared by all who get it.
using Bytes = std::shared_ptr<const std::string>;

struct Send {
  ClientId client{};
  Bytes bytes;
};

struct LiveSnapshot;
class PastReader;

/// Slow work for another thread: pass it to `rebuild_snapshot`, and the answer to `Match::deliver`.
struct SnapshotJob {
  ClientId client{};
  sim::Tick tick;
  bool zstd = false;
  std::size_t max_frame_bytes = 0;
  /// This is set if the state is at hand and only has to be encoded. The job then names no client.
  std::shared_ptr<const LiveSnapshot> live;
  /// The team whose view is wanted, or none for everything.
  sim::Team view = sim::Team::none;
  /// This is set if the job is to read on up to `tick`, for spectators who are kept behind. It then names no
  /// client, and its answer has no bytes.
  std::shared_ptr<PastReader> past;
};

/// Slow work for another thread: pass it to `describe_desync`, and keep the answer beside the recording.
struct DesyncJob {
  /// Reports count from 1 within the match.
  std::uint32_t number = 0;
  sim::Team team = sim::Team::none;
  sim::SeatId seat = sim::SeatId::none;
  bool lockstep = false;
  std::string build;
  sim::Tick tick;
  /// `ours` is the client's value.
  std::vector<sim::Difference> cells;
  /// The team whose view the client had, or none for everything.
  sim::Team view = sim::Team::none;
};

/// What the metrics are to count since the last outbox.
struct MetricCounts {
  std::uint32_t ticks = 0;
  /// How long after it was due the last of them began.
  std::chrono::nanoseconds lateness{0};
  /// Whether that was more than a tick's length.
  bool late = false;
  std::uint32_t commands = 0;
  std::uint32_t desyncs = 0;
  std::uint32_t skips_ahead = 0;
  std::uint32_t dropped_reactions = 0;
  /// The protocol's names, such as "seat_taken".
  std::vector<std::string> refusals;
};

/// One line for the log. It may hold users' text, which the log escapes.
struct MatchLogLine {
  bool is_warning = false;
  std::string text;
};

/// What a match asks of the world.
struct Outbox {
  /// Append these bytes to the recording, and answer with `Match::stored`.
  std::string journal;
  std::vector<Send> sends;
  /// The match has forgotten these. Close each after its sends.
  std::vector<ClientId> closes;
  /// All that these jobs read from the recording has been stored.
  std::vector<SnapshotJob> jobs;
  std::vector<DesyncJob> desyncs;
  MetricCounts counts;
  std::vector<MatchLogLine> notes;
  /// The result is given once, after the ending has been stored.
  std::optional<MatchResult> result;
};

}  // namespace phalanx::server
