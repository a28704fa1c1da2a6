#include "maps/tile_layers.hpp"

#include <algorithm>
#include <limits>
#include <span>

#include "maps/tile_data.hpp"
#include "phalanx/content/limits.hpp"
#include "text.hpp"

namespace phalanx::content::maps {
namespace {

/// The layer or its chunks. An infinite map's empty layer has neither chunks nor data.
std::vector<const Element*> holders_of(const Element& layer) {
  std::vector<const Element*> holders;
  for (const Element& chunk : layer.children) {
    if (chunk.tag == "chunk") holders.push_back(&chunk);
  }
  if (layer.text("data").find_first_not_of(" \t\r\n") != std::string::npos) holders.push_back(&layer);
  return holders;
}

CellBox box_of(const Element& holder) {
  const CellBox box{holder.integer("x"), holder.integer("y"), holder.integer("width"),
                    holder.integer("height")};
  if (box.width < 1 || box.height < 1)
    throw Fault(holder.origin, "this " + holder.tag + " needs a 'width' and a 'height'");
  check_size(box.width, box.height, holder.origin);
  return box;
}

}  // namespace

TileLayers::TileLayers(std::span<const Element* const> layers, const Tilesets& tilesets,
                       const Reading& reading)
    : tilesets_(&tilesets), reading_(&reading) {
  // The sizes are summed first, so that a map past the limit is refused before any of it is decompressed.
  std::size_t cells = 0;
  for (const Element* layer : layers) {
    for (const Element* holder : holders_of(*layer)) {
      const CellBox box = box_of(*holder);
      cells += static_cast<std::size_t>(box.width * box.height);
      if (cells <= limits::max_layer_cells) continue;
      throw Fault(holder->origin, "the layers have more than " + std::to_string(limits::max_layer_cells) +
                                      " cells in all, which is the limit");
    }
  }
  for (const Element* layer : layers) add(*layer);
}

void TileLayers::add(const Element& layer) {
  const std::size_t first = patches_.size();
  const std::uint8_t of_layer = terrain_of_layer(layer);
  for (const Element* holder : holders_of(layer)) add_patch(layer, *holder, of_layer);

  // Most layers are only pictures, so a name that is no terrain's is a mistake only if it is nearly one.
  const auto has_unnamed = [](const Patch& patch) {
    return std::ranges::find(patch.cells, unnamed) != patch.cells.end();
  };
  if (std::ranges::none_of(std::span(patches_).subspan(first), has_unnamed)) return;
  const std::string guess = reading_->diagnostics->guess(layer.text("name"), reading_->palette->names());
  if (!guess.empty()) {
    reading_->diagnostics->warn(
        layer.origin, "layer " + sim::quote(layer.text("name")) +
                          " names no terrain, so its tiles with no class are only pictures" + guess);
  }
}

std::uint8_t TileLayers::terrain_of_layer(const Element& layer) const {
  Palette& palette = *reading_->palette;
  if (const std::string name = layer.terrain_property(); !name.empty())
    return palette.require(name, layer.origin, "layer " + sim::quote(layer.text("name")),
                           *reading_->diagnostics);
  return palette.find(layer.text("name")).value_or(palette.find(layer.text("class")).value_or(unnamed));
}

std::uint8_t TileLayers::terrain_of_tile(std::uint32_t id, const Element& layer, std::int64_t column,
                                         std::int64_t row) {
  if (id == 0) return empty;
  const auto namer = [&] {
    return "the tile in cell [" + std::to_string(column) + ", " + std::to_string(row) + "] of layer " +
           sim::quote(layer.text("name"));
  };
  const Tile tile = tilesets_->find(id);
  if (tile.set == nullptr)
    throw Fault(layer.origin, namer() + " has the id " + std::to_string(id) + ", which is in no tileset");
  if (tile.element == nullptr) return unnamed;
  const auto [entry, is_new] = tile_terrains_.try_emplace(tile.element, unnamed);
  if (!is_new) return entry->second;

  // A game may have its own use for a class, and then the property names the terrain.
  Palette& palette = *reading_->palette;
  std::string name = trim(tile.element->class_name());
  if (std::string property = tile.element->terrain_property(); !property.empty() && !palette.find(name))
    name = std::move(property);
  if (name.empty()) return unnamed;
  const sim::Origin& defined = tile.element->origin;
  return entry->second = palette.require(name, layer.origin,
                                         namer() + " (tile " + std::to_string(tile.element->integer("id")) +
                                             ", at " + place_of(defined) + ")",
                                         *reading_->diagnostics);
}

void TileLayers::add_patch(const Element& layer, const Element& holder, std::uint8_t of_layer) {
  const CellBox box = box_of(holder);
  const auto count = static_cast<std::size_t>(box.width * box.height);
  const std::vector<std::uint32_t> ids = decode_tiles(layer, holder, count);
  Patch patch{box, std::vector<std::uint8_t>(count)};
  std::uint32_t last_id = 0;
  std::uint8_t terrain = empty;
  for (std::int64_t i = 0; i < std::ssize(ids); ++i) {
    if (const std::uint32_t id = without_flips(ids[i]); id != last_id) {
      last_id = id;
      terrain = terrain_of_tile(id, layer, box.left + i % box.width, box.top + i / box.width);
      if (terrain == unnamed) terrain = of_layer;
      names_any_terrain_ = names_any_terrain_ || terrain < unnamed;
    }
    patch.cells[i] = terrain;
  }
  patches_.push_back(std::move(patch));
}

CellBox TileLayers::drawn_box() const {
  std::int64_t left = std::numeric_limits<std::int64_t>::max();
  std::int64_t top = left;
  std::int64_t right = -left;
  std::int64_t bottom = -left;
  for (const auto& [box, cells] : patches_) {
    for (std::int64_t i = 0; i < std::ssize(cells); ++i) {
      if (cells[i] == empty) continue;
      left = std::min(left, box.left + i % box.width);
      right = std::max(right, box.left + i % box.width);
      top = std::min(top, box.top + i / box.width);
      bottom = std::max(bottom, box.top + i / box.width);
    }
  }
  return left > right ? CellBox{} : CellBox{left, top, right - left + 1, bottom - top + 1};
}

std::vector<std::uint8_t> TileLayers::cells_in(const CellBox& box) const {
  std::vector<std::uint8_t> cells(static_cast<std::size_t>(box.width * box.height), Palette::floor);
  for (const Patch& patch : patches_) {
    for (std::int64_t i = 0; i < std::ssize(patch.cells); ++i) {
      if (patch.cells[i] >= unnamed) continue;
      const std::int64_t column = patch.box.left + i % patch.box.width - box.left;
      const std::int64_t row = patch.box.top + i / patch.box.width - box.top;
      if (column >= 0 && column < box.width && row >= 0 && row < box.height)
        cells[row * box.width + column] = patch.cells[i];
    }
  }
  return cells;
}

}  // namespace phalanx::content::maps
