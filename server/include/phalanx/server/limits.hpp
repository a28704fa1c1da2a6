#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>

#include "phalanx/proto/framing.hpp"

namespace phalanx::server {

/// Every bound on a client. docs/protocol.md says what happens at each.
struct Limits {
  /// A hello may have 64 KiB at most, whatever this says.
  std::size_t max_client_frame_bytes = std::size_t{256} << 10U;
  /// A larger message goes in parts.
  std::size_t max_server_frame_bytes = proto::default_max_frame_bytes;
  std::chrono::milliseconds handshake_time{5'000};
  std::uint32_t max_commands_per_tick = 64;
  /// A seat may send this many commands at once, and then on each tick one more than it has had units.
  std::uint32_t command_burst = 4096;
  /// The client's largest snapshot does not count against this. Past it, a client gets no ticks until
  /// it has read what it has, and is then skipped ahead. One that reads nothing for `idle_time` is dropped.
  std::size_t max_send_queue_bytes = std::size_t{1} << 20U;
  /// Each connection may make this many.
  std::uint32_t max_snapshot_requests = 256;
  /// Each seat, and the spectators together, may have this many rebuilt at once, and then one a second.
  std::uint32_t snapshot_burst = 16;
  std::uint32_t max_messages_per_second = 4096;
  std::uint32_t max_unjudged_commands = 1024;
  std::uint32_t max_spectators = 256;
  std::uint32_t max_spectators_per_token = 16;
  /// While a match's spectators together have more than this unread, the slowest are dropped.
  std::size_t max_spectator_queue_bytes = std::size_t{64} << 20U;
  /// A match keeps this many: a quarter for spectators, the rest for seats, and a quarter per connection.
  std::uint32_t max_desync_reports = 16;
  /// How often a seat may move a unit while deploying, besides 16 times for each unit that it has.
  std::uint32_t max_placements = 4096;
  std::chrono::milliseconds idle_time{15'000};
  /// How long a match that is over waits for clients that have not said goodbye.
  std::chrono::milliseconds linger_time{60'000};
  /// Within that, how long it waits for a player who was cut off.
  std::chrono::milliseconds return_time{10'000};
  /// How long a resumed match waits for its clients before it ticks on.
  std::chrono::milliseconds resume_wait{5'000};
  /// A match is stalled once it has waited this long for a write.
  std::chrono::milliseconds stall_time{500};
  /// One command may name this many units, or as many as are sure to fit a frame if that is fewer.
  std::uint32_t max_group_units = 50'000;
  std::uint32_t max_say_bytes = 256;
  /// A seat may say this many things at once, and then two a second. With 0 nobody can say anything.
  std::uint32_t say_burst = 16;
  /// Under fog, a spectator with no token may have any team's view, though a player could then do so too.
  bool open_views = false;
};

}  // namespace phalanx::server
