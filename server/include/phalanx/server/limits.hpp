#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>

#include "phalanx/proto/framing.hpp"

namespace phalanx::server {

/// Every bound on a client. docs/protocol.md says what happens at each.
struct Limits {
  std::size_t max_client_frame_bytes = std::size_t{64} << 10U;
  /// A larger message goes in parts.
  std::size_t max_server_frame_bytes = proto::default_max_frame_bytes;
  std::chrono::milliseconds handshake_time{5'000};
  std::uint32_t max_commands_per_tick = 64;
  /// Not counting the largest snapshot that the client was sent. Past it, a client gets no ticks until
  /// it has read what it has, and is then skipped ahead; if it reads nothing for `idle_time` it is dropped.
  std::size_t max_send_queue_bytes = std::size_t{1} << 20U;
  std::uint32_t max_snapshot_requests = 256;
  std::uint32_t max_messages_per_second = 4096;
  std::uint32_t max_unjudged_commands = 1024;
  std::uint32_t max_spectators = 256;
  std::uint32_t max_desync_reports = 16;
  std::chrono::milliseconds idle_time{15'000};
  /// How long a match that is over waits for clients that have not said goodbye.
  std::chrono::milliseconds linger_time{60'000};
};

}  // namespace phalanx::server
