#pragma once

#include <map>

#include "phalanx/proto/storage.hpp"
#include "phalanx/sim/document.hpp"
#include "phalanx/sim/ids.hpp"

namespace phalanx::proto {

/// The `meta` tables that a backend gave a match and its seats.
struct MatchMeta {
  sim::Node match;
  std::map<sim::SeatId, sim::Node> seats;
};

/// Reads only the start of a recording. The tables are empty if no server made the file, or if it has a fault
/// there, which `Playback` reports.
MatchMeta read_match_meta(Source& source);

}  // namespace phalanx::proto
