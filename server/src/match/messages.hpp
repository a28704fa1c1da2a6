#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "phalanx/proto/recording.hpp"
#include "phalanx/proto/tick_message.hpp"
#include "phalanx/server/match.hpp"
#include "phalanx/v1/wire.pb.h"

namespace phalanx::server {

struct Refusal {
  v1::Reason reason = v1::REASON_UNSPECIFIED;
  std::string message;
  /// Some reasons always say so.
  bool try_again = false;
  /// With REASON_MATCH_OVER.
  std::optional<v1::End> end;
};

/// "seat_taken"
std::string reason_name(v1::Reason reason);
Rejection reject(const Refusal& refusal);
Refusal suspended_refusal();
Refusal over_refusal(v1::End end);

v1::EndReason to_wire(EndReason reason);
/// Throws at one that this build does not know.
EndReason from_wire(v1::EndReason reason);
v1::End end_of(const MatchResult& result);
v1::ServerMessage snapshot_message(sim::Tick tick, std::uint64_t hash, const sim::State& state);

/// Compresses a message if that is allowed and makes it smaller, and cuts it into parts if it must.
Bytes pack(const v1::ServerMessage& message, bool zstd = false,
           std::size_t max_frame_bytes = proto::default_max_frame_bytes);
Bytes pack(const Refusal& refusal);
Bytes pack(const v1::End& end);
Bytes pack(Phase phase);

/// The commands of one tick, and where each came from.
struct TickInput {
  std::vector<sim::Command> commands;
  std::vector<proto::CommandOrigin> origins;
};

struct TickContent {
  sim::Tick tick;
  std::uint64_t hash = 0;
  const TickInput* input = nullptr;
  const sim::TickReport* report = nullptr;
  std::string_view delta;
};

/// For `TickMessage::commands`.
void add_commands(std::string& commands, const TickContent& content, sim::Tick ran_on = {});

/// Encodes one tick message, once for each encoding that is asked for.
class TickPacker {
 public:
  TickPacker(const proto::TickMessage& whole, std::size_t max_frame_bytes)
      : whole_(whole), max_frame_bytes_(max_frame_bytes) {}

  const Bytes& packed(Encoding encoding);

 private:
  proto::TickMessage whole_;
  std::size_t max_frame_bytes_;
  std::array<Bytes, 8> packed_;
};

}  // namespace phalanx::server
