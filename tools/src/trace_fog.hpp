#pragma once

#include "json_output.hpp"
#include "phalanx/sim/catalog.hpp"
#include "viewpoint.hpp"

namespace phalanx::tools {

/// Gives each unit of a whole battle's trace the teams that see it, and its id in their views.
void add_who_sees(Json& units, const sim::State& battle);

/// A tick of a recording as its trace line. A team's view has the true ids beside its own, its sightings, and
/// null for what it hides.
Json viewed_tick_json(const sim::Catalog& catalog, const Viewpoint& seen);

/// An event of that tick, in the same manner.
Json viewed_event_json(const sim::Catalog& catalog, const Viewpoint& seen, const sim::Event& event);

}  // namespace phalanx::tools
