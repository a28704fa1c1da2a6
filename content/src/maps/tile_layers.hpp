#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "maps/tilesets.hpp"

namespace phalanx::content::maps {

/// A rectangle of cells, in Tiled's numbers.
struct CellBox {
  std::int64_t left = 0;
  std::int64_t top = 0;
  std::int64_t width = 0;
  std::int64_t height = 0;
};

/// Works out the terrain of each cell from a Tiled map's tile layers.
class TileLayers {
 public:
  /// The layers go from the bottom up.
  TileLayers(std::span<const Element* const> layers, const Tilesets& tilesets, const Reading& reading);

  /// The least box that holds every tile.
  [[nodiscard]] CellBox drawn_box() const;
  /// The cells of a box, row by row. Those that no layer names are floor.
  [[nodiscard]] std::vector<std::uint8_t> cells_in(const CellBox& box) const;
  [[nodiscard]] bool names_any_terrain() const { return names_any_terrain_; }

 private:
  /// A layer or a chunk.
  struct Patch {
    CellBox box;
    std::vector<std::uint8_t> cells;
  };

  /// These stand in a patch for a cell with no tile, and for a tile that names no terrain.
  static constexpr std::uint8_t empty = 255;
  static constexpr std::uint8_t unnamed = 254;

  void add(const Element& layer);
  void add_patch(const Element& layer, const Element& holder, std::uint8_t of_layer);
  [[nodiscard]] std::uint8_t terrain_of_layer(const Element& layer) const;
  std::uint8_t terrain_of_tile(std::uint32_t id, const Element& layer, std::int64_t column, std::int64_t row);

  const Tilesets* tilesets_;
  const Reading* reading_;
  std::vector<Patch> patches_;
  std::map<const Element*, std::uint8_t> tile_terrains_;
  bool names_any_terrain_ = false;
};

}  // namespace phalanx::content::maps
