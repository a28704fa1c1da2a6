#pragma once

#include "json_output.hpp"
#include "phalanx/client/lives.hpp"
#include "phalanx/sim/catalog.hpp"
#include "phalanx/sim/state.hpp"

// The parts of a trace line that tell of lifetimes, corpses, zones and charges.

namespace phalanx::tools {

/// Gives `{"tick": 90}`, `{"turn": 3}`, or null for never.
Json due_json(client::Due due);

/// By ability, how many charges a unit has left. It is empty if none of its abilities has charges.
Json charges_json(const sim::Catalog& catalog, const sim::State& state, sim::UnitId unit);

Json corpses_json(const sim::Catalog& catalog, const sim::State& state);
Json left_zones_json(const sim::Catalog& catalog, const sim::State& state);

}  // namespace phalanx::tools
