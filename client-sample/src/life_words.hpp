#pragma once

#include <string>
#include <vector>

#include "phalanx/client/session.hpp"
#include "scene.hpp"

// Lifetimes, forms, sides, charges, corpses and zones in words. Names from a server are in them as they came.

namespace phalanx::sample {

/// What is unusual about a living unit, such as "was knight", "from team 2", "prop" or "dash ×2".
std::vector<std::string> life_notes(const client::Session& session, const UnitView& unit);

/// "knight 3: team 1, dead at 4 5, rises on tick 90", and then a line for each zone that an action has left.
std::vector<std::string> ground_lines(const client::Session& session);

}  // namespace phalanx::sample
