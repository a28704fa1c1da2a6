#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "phalanx/sim/catalog.hpp"
#include "phalanx/sim/state.hpp"
#include "phalanx/sim/tables.hpp"

// What a team's view of a battle under fog says of its sight. Any state is safe to give. One that is no view
// has no sightings, and all of its cells are in sight.

namespace phalanx::client {

/// The team whose view this is, or none for a state that has everything.
sim::Team view_team(const sim::State& state);

/// Whether this is a view, and the unit does not fight for its team. A view has 0 for whatever it hides of
/// such a unit.
bool has_secrets(const sim::State& state, sim::UnitId unit);

/// What a team knows of a unit that it has seen.
struct Sighting {
  sim::UnitId unit = sim::UnitId::none;
  /// What it was born as, and to.
  sim::UnitTypeId type = sim::UnitTypeId::none;
  sim::Team team = sim::Team::none;
  /// One that dies unseen stays out of sight.
  sim::Sighting status = sim::Sighting::in_sight;
  /// When it last came into sight.
  sim::Tick came_tick;
  /// When it last left sight or was seen dead, or 0.
  sim::Tick left_tick;
  /// Where it is, or else where it was last seen.
  sim::Point at;
};

/// By id.
std::vector<Sighting> sightings_in(const sim::State& state);
std::optional<Sighting> sighting_of(const sim::State& state, sim::UnitId unit);

enum class CellSight : std::uint8_t { never_seen, seen_before, in_sight };

CellSight sight_at(const sim::State& state, sim::MapCell cell);
/// For every cell, row by row.
std::vector<CellSight> sight_cells(const sim::TerrainMap& map, const sim::State& state);

}  // namespace phalanx::client
