#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "phalanx/proto/recording.hpp"
#include "phalanx/server/greeter.hpp"
#include "phalanx/v1/wire.pb.h"

namespace phalanx::server {

struct Refusal {
  v1::Reason reason = v1::REASON_UNSPECIFIED;
  std::string message;
};

/// Compresses a message if that is allowed and makes it smaller, and cuts it into parts if it must.
Bytes pack(const v1::ServerMessage& message, bool zstd = false,
           std::size_t max_frame_bytes = proto::default_max_frame_bytes);
Bytes pack(const Refusal& refusal);
Bytes pack(const MatchResult& result);
Bytes pack_snapshot(sim::Tick tick, std::uint64_t hash, const sim::State& state, bool zstd,
                    std::size_t max_frame_bytes);

/// The commands of one tick, and where each came from.
struct TickInput {
  std::vector<sim::Command> commands;
  std::vector<proto::CommandOrigin> origins;
};

/// Encodes one tick, once for each encoding that is asked for.
class TickPacker {
 public:
  struct Content {
    sim::Tick tick;
    std::uint64_t hash = 0;
    const TickInput* input = nullptr;
    const sim::TickReport* report = nullptr;
    const v1::Delta* delta = nullptr;
  };

  TickPacker(Content content, std::size_t max_frame_bytes)
      : content_(content), max_frame_bytes_(max_frame_bytes) {}

  const Bytes& packed(Encoding encoding);

 private:
  [[nodiscard]] v1::ServerMessage message(Encoding encoding) const;

  Content content_;
  std::size_t max_frame_bytes_;
  std::array<Bytes, 8> packed_;
};

}  // namespace phalanx::server
