#pragma once

#include "phalanx/server/spec.hpp"
#include "phalanx/sim/keys.hpp"

namespace phalanx::server {

/// Puts each roster in the place of its team's spawns in the set-up document, which is then yet to be read.
/// The spawns that stay come first, and the rosters follow by team. The script follows the units that stay,
/// and loses the commands that name any other.
void apply_rosters(const sim::Field& rosters, MatchSpec& spec);

}  // namespace phalanx::server
