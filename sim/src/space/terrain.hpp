#pragma once

#include <functional>

#include "space/space.hpp"

// Changing a map's terrain.

namespace phalanx::sim {

/// The cell that a point lies in, and those whose centres are within a distance of the point.
struct TerrainPatch {
  Point at;
  Fixed radius;
  std::int32_t facing = 1;
  /// The terrains that may change.
  TerrainSet only = 0;
};

/// Notes the cells that are to change when the round ends, and gives how many they are.
std::int32_t plan_terrain_change(const World& world, MapSpace& map, const TerrainPatch& patch,
                                 TerrainId terrain);

/// Makes this round's changes, and moves each body that has no room where it stands. Where two changes name
/// one cell, the terrain that comes later in the catalog wins. No wall rises under a body that has nowhere to
/// go.
void commit_terrain(World& world, Space& space);

/// Gives a battle on a map its `MapSpace`, and brings its board up to date with its tables.
void open_map(World& world, Space& space);

/// Makes the graphs that the present units will need, so that no tick has to.
void prepare_graphs(const World& world, MapSpace& map);

/// Under fog: brings what a team knows of the cells that it sees up to date.
void learn_terrain(World& world, MapSpace& map, Team team, const std::function<bool(MapCell)>& sees);

}  // namespace phalanx::sim
