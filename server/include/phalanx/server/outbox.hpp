#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "phalanx/sim/battle.hpp"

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

/// Slow work for another thread: pass it to `rebuild_snapshot`, and the answer to `Match::deliver`.
struct SnapshotJob {
  ClientId client{};
  sim::Tick tick;
  bool zstd = false;
  std::size_t max_frame_bytes = 0;
};

enum class EndReason : std::uint8_t { finished, server_stopped, broken_invariant, recording_failed };
inline constexpr std::array<std::string_view, 4> end_reason_names{"finished", "server_stopped",
                                                                  "broken_invariant", "recording_failed"};

struct MatchResult {
  std::string name;
  EndReason reason = EndReason::finished;
  /// What went wrong, unless it finished.
  std::string message;
  sim::Tick last_tick;
  std::uint64_t hash = 0;
  sim::Outcome outcome;
};

/// For the log. Users' text in it is already escaped.
struct Note {
  bool is_warning = false;
  std::string text;
};

/// What a match asks of the world.
struct Outbox {
  std::vector<Send> sends;
  /// The match has forgotten these. Close each after its sends.
  std::vector<ClientId> closes;
  std::vector<SnapshotJob> jobs;
  std::vector<Note> notes;
  /// Given once.
  std::optional<MatchResult> result;
};

}  // namespace phalanx::server
