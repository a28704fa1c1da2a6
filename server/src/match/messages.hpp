#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <vector>

#include "phalanx/proto/recording.hpp"
#include "phalanx/proto/tick_message.hpp"
#include "phalanx/server/match.hpp"
#include "phalanx/v1/wire.pb.h"

namespace phalanx::server {

/// Gives the protocol's name for a reason, such as "seat_taken".
std::string reason_name(v1::Reason reason);
/// A temporary reason tells the client to try again, whatever `try_again` says.
Rejection reject(v1::Reason reason, std::string why, bool try_again = false,
                 const MatchResult* result = nullptr, sim::Team view = sim::Team::none);

Rejection reject_expired_token();
Rejection reject_other_seat();

/// Clamps the time to what the protocol's fields of milliseconds hold.
std::uint32_t to_wire(std::chrono::milliseconds time);
v1::EndReason to_wire(EndReason reason);
/// Throws at a reason that this build does not know.
EndReason from_wire(v1::EndReason reason);

/// Compresses a message if that is allowed and makes it smaller, and cuts it into parts if it must.
Bytes to_frames(const v1::ServerMessage& message, bool zstd = false,
                std::size_t max_frame_bytes = proto::default_max_frame_bytes);
Bytes to_frames(const MatchResult& result, sim::Team view);
Bytes to_frames(Phase phase);

/// The commands of one tick, and where each came from.
struct TickInput {
  std::vector<sim::Command> commands;
  std::vector<proto::CommandOrigin> origins;
};

/// What the tick that has just run took in and gave out.
struct TickContent {
  const TickInput* input = nullptr;
  const sim::TickReport* report = nullptr;
  std::string_view delta;
};

/// Appends the tick's commands in the form of `TickMessage::commands`.
void add_commands(std::string& commands, const TickContent& content, sim::Tick ran_on = {});

/// Encodes one tick message, once for each encoding that is asked for.
class TickEncoder {
 public:
  TickEncoder(const proto::TickMessage& full, std::size_t max_frame_bytes)
      : full_(full), max_frame_bytes_(max_frame_bytes) {}

  const Bytes& frames(Encoding encoding);

 private:
  proto::TickMessage full_;
  std::size_t max_frame_bytes_;
  std::array<Bytes, 8> frames_;
};

}  // namespace phalanx::server
