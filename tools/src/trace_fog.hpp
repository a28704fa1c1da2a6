#pragma once

#include "json_output.hpp"
#include "phalanx/sim/catalog.hpp"
#include "viewpoint.hpp"

namespace phalanx::tools {

/// A tick of a recording as its trace line. Under fog each unit also says which teams see it and by which
/// id. A team's view has the true ids beside its own, its sightings, and null for what it hides.
Json viewed_tick_json(const sim::Catalog& catalog, const Viewpoint& seen);

/// An event of that tick, in the same manner.
Json viewed_event_json(const sim::Catalog& catalog, const Viewpoint& seen, const sim::Event& event);

}  // namespace phalanx::tools
