#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "phalanx/proto/framing.hpp"
#include "phalanx/sim/battle.hpp"

/// What a server sends, as bytes.
namespace phalanx::proto {

/// The fields of a `Tick`. For a lockstep client only the first two are set.
struct TickMessage {
  std::uint64_t hash = 0;
  /// These bytes come from `add_judged_command`.
  std::string_view commands;
  sim::Tick tick;
  sim::Tick base_tick;
  /// An encoded `Delta`.
  std::string_view delta;
  std::span<const sim::Event> events;
};

/// `ran_on` is for a message that spans several ticks.
void add_judged_command(std::string& commands, const sim::Command& command, std::uint64_t sequence,
                        sim::Verdict verdict, sim::Tick ran_on = {});

/// The frames of an encoded `ServerMessage`: compressed if that is allowed and makes it smaller, and in parts
/// if it must be.
std::string frames_of(std::string_view message, bool zstd,
                      std::size_t max_frame_bytes = default_max_frame_bytes);
std::string frames_of(const TickMessage& tick, bool zstd,
                      std::size_t max_frame_bytes = default_max_frame_bytes);

}  // namespace phalanx::proto
