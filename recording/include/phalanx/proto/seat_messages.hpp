#pragma once

#include <string>
#include <vector>

#include "phalanx/proto/storage.hpp"
#include "phalanx/sim/ids.hpp"

namespace phalanx::proto {

/// What a seat said during a match, such as a ping on the map. It is no part of the state.
struct SeatMessage {
  sim::SeatId seat = sim::SeatId::none;
  /// The last tick that had run.
  sim::Tick tick;
  /// These are the game's own bytes, and need not be text.
  std::string payload;
  /// Without this it went only to the seat's team.
  bool to_all = false;

  friend bool operator==(const SeatMessage&, const SeatMessage&) = default;
};

/// Lists a recording's messages in the order in which they were said, without playing it. Of a file that is
/// cut or damaged it gives those before the fault, which `Playback` reports.
std::vector<SeatMessage> read_seat_messages(Source& source);

}  // namespace phalanx::proto
