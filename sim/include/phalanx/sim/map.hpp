#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "phalanx/sim/grid.hpp"
#include "phalanx/sim/ids.hpp"

namespace phalanx::sim {

/// The bits of `Terrain::blocks`, lowest first.
enum class Blocks : std::int32_t { move, sight, projectile };
inline constexpr std::array<std::string_view, 3> blocks_names{"move", "sight", "projectile"};

struct Terrain {
  /// One character, or none for a terrain that only actions lay.
  std::string symbol;
  /// Of entering a cell.
  Fixed cost = Fixed::whole(1);
  std::uint32_t blocks = 0;
  /// Held by whoever stands on it.
  EffectId effect = EffectId::none;

  [[nodiscard]] bool has(Blocks what) const { return (blocks >> index(what) & 1U) != 0; }

  friend bool operator==(const Terrain&, const Terrain&) = default;
};

/// A set of terrains, with a bit for each id.
using TerrainSet = std::uint64_t;

constexpr bool has_terrain(TerrainSet set, TerrainId terrain) { return (set >> index(terrain) & 1U) != 0; }

/// The ground as a battle begins. The `terrain_changes` table holds the cells that have changed since.
struct TerrainMap : Grid {
  /// By id, as in `Catalog::terrains`.
  std::vector<Terrain> terrains;
  /// Row by row.
  std::vector<TerrainId> cells;

  /// Everything outside the map is wall.
  [[nodiscard]] TerrainId at(MapCell cell) const {
    return contains(cell) ? cells[index_of(cell)] : TerrainId::wall;
  }
  [[nodiscard]] const Terrain& operator[](TerrainId id) const { return terrains[index(id)]; }
  /// Whether a unit that crosses these terrains can stand on a cell.
  [[nodiscard]] bool admits(MapCell cell, TerrainSet crosses = 0) const {
    return contains(cell) && (!(*this)[at(cell)].has(Blocks::move) || has_terrain(crosses, at(cell)));
  }

  friend bool operator==(const TerrainMap&, const TerrainMap&) = default;
};

}  // namespace phalanx::sim
