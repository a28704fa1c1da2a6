#pragma once

#include <string>
#include <vector>

#include "phalanx/client/session.hpp"

namespace phalanx::sample {

/// A line for the unit, and then one for its move, its attack and each ability, such as
/// "  curse (range 9, 1 ap, cooldown 2 turns): knight 2". Names from a server are in them as they came.
std::vector<std::string> option_lines(const client::Session& session, const sim::UnitOptions& options);

}  // namespace phalanx::sample
