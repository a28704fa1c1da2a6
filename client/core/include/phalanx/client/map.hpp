#pragma once

#include <cstddef>
#include <vector>

#include "phalanx/sim/catalog.hpp"
#include "phalanx/sim/state.hpp"

/// The map as it is in one state. Any state is safe to give, and every terrain given back is one of the
/// map's.
namespace phalanx::client {

struct TerrainChange {
  sim::MapCell cell;
  sim::TerrainId terrain = sim::TerrainId::floor;

  friend bool operator==(TerrainChange, TerrainChange) = default;
};

/// Everything outside the map is wall.
sim::TerrainId terrain_at(const sim::TerrainMap& map, const sim::State& state, sim::MapCell cell);

/// The terrain of every cell, row by row.
std::vector<sim::TerrainId> terrain_cells(const sim::TerrainMap& map, const sim::State& state);

/// The cells whose terrain differs between two states, each with what it is in `after`.
std::vector<TerrainChange> terrain_changes(const sim::TerrainMap& map, const sim::State& before,
                                           const sim::State& after);

/// Past this many cells, a path has only its corners.
inline constexpr std::size_t max_path_cells = 4096;

/// The corners of a unit's way or, where units stand on cells, the centre of each cell on it. In real time
/// they lead from where it stands to where it is going, and in turns they are those of its last move. There
/// are none if it stands, or only closes in on its target, or is an enemy under fog.
std::vector<sim::Point> path_of(const sim::Catalog& catalog, const sim::State& state, sim::UnitId unit);

}  // namespace phalanx::client
