#pragma once

#include <span>
#include <string>

#include "json_output.hpp"
#include "phalanx/sim/catalog.hpp"
#include "phalanx/sim/event.hpp"
#include "phalanx/sim/state.hpp"

namespace phalanx::tools {

/// One tick as a line of JSON, with no newline. It reads columns by name and needs no rules, so it also
/// serves recordings that this build could not simulate.
std::string trace_line(const sim::Catalog& catalog, const sim::State& state,
                       std::span<const sim::Event> events);
Json trace_json(const sim::Catalog& catalog, const sim::State& state, std::span<const sim::Event> events);

/// The casts of an earlier release do not say at which point they are aimed.
Json event_json(const sim::Catalog& catalog, const sim::Event& event, bool has_aimed_points = true);

}  // namespace phalanx::tools
