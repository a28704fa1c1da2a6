#pragma once

#include "phalanx/sim/event.hpp"
#include "view/knowledge.hpp"

namespace phalanx::sim {

/// What a team saw of the events of the tick that led to a state, with its own numbers in them.
std::vector<Event> seen_events(const State& battle, const Knowledge& knowledge, const Catalog& catalog,
                               std::span<const Event> all);

}  // namespace phalanx::sim
