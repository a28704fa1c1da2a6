#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "phalanx/client/notice.hpp"

namespace phalanx::testing {

struct SentCommand {
  sim::Command command;
  std::vector<sim::Tick> promised_ticks;
  std::vector<client::Fate> fates;
};

/// All that one client did and was told, to be held against the recording.
struct Ledger {
  std::string name;
  sim::Team team = sim::Team::none;
  sim::SeatId seat = sim::SeatId::none;
  /// By sequence number.
  std::map<std::uint64_t, SentCommand> commands;
  /// The hash of the client's own state, whenever it was told that it had a tick.
  std::vector<std::pair<sim::Tick, std::uint64_t>> hashes;
  /// Those that the server said it had taken.
  std::vector<client::PlacedUnit> placements;
  /// The messages that were passed on to it, its own among them.
  std::vector<client::Said> heard;
  std::set<sim::Tick> planted_desyncs;
  std::set<sim::Tick> found_desyncs;
  std::optional<client::Ended> ended;
  std::optional<client::Failed> failed;
};

}  // namespace phalanx::testing
