#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "phalanx/proto/storage.hpp"
#include "system/ledger.hpp"

namespace phalanx::testing {

/// What the server told the game's backend.
struct ClaimedEnd {
  std::string reason;
  sim::Tick tick;
  std::uint64_t hash = 0;
};

/// Holds the result, and all that the clients were told, against the recording of a match that is over.
/// Each finding is a broken promise.
std::vector<std::string> audit(proto::Source& recording, const ClaimedEnd& end,
                               std::span<const Ledger> ledgers);

}  // namespace phalanx::testing
