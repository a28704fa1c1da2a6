#pragma once

#include "phalanx/content/scenario.hpp"
#include "phalanx/proto/storage.hpp"

namespace phalanx::tools {

/// Checks that a local battle of this very scenario could have written a recording that `proto::verify` has
/// passed. Gives the player's seat, which is none if the scenario has no human's, or else what differs.
sim::Result<sim::SeatSetup> check_local_recording(proto::Source& recording, const content::Scenario& scenario,
                                                  const sim::Registry& registry);

}  // namespace phalanx::tools
