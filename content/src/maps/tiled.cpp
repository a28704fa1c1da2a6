// Reads a Tiled map: its grid, then its tile layers from the bottom up, and then its objects.
#include <algorithm>

#include "folder.hpp"
#include "maps/object_reader.hpp"

namespace phalanx::content::maps {
namespace {

sim::GridShape shape_of(const Element& map) {
  const std::string& orientation = map.text("orientation");
  if (orientation.empty()) throw Fault(map.origin, "this is not a Tiled map, since it has no 'orientation'");
  // An isometric map is a square grid that is drawn from another angle.
  if (orientation == "orthogonal" || orientation == "isometric") return sim::GridShape::square;
  if (orientation != "hexagonal") {
    throw Fault(map.origin,
                "the map's orientation is " + sim::quote(orientation) +
                    ", which Phalanx lacks; it has orthogonal, isometric (not staggered) and hexagonal maps");
  }
  if (map.text("staggeraxis") == "x") {
    throw Fault(map.origin,
                "the map's hexes have flat tops (its Stagger Axis is X), an orientation that Phalanx lacks; "
                "its hexes have their points up, as with Stagger Axis Y");
  }
  return sim::GridShape::hex;
}

struct Layer {
  const Element* element = nullptr;
  /// With those of its groups.
  Pixels offset;
};

/// Hidden layers count too, since designers hide the one that holds the walls to see the picture.
void list_layers(const Element& group, Pixels offset, std::vector<Layer>& layers) {
  for (const Element& child : group.children) {
    if (child.tag != "group" && child.tag != "layer" && child.tag != "objectgroup") continue;
    const Pixels total = offset + Pixels{child.number("offsetx"), child.number("offsety")};
    if (child.tag == "group") {
      list_layers(child, total, layers);
    } else {
      layers.push_back({&child, total});
    }
  }
}

/// Fills in the grid and the cells, and gives the box of Tiled's cells that they stand for.
CellBox read_cells(const Element& map, const TileLayers& tiles, Drawing& drawing,
                   sim::Diagnostics& diagnostics) {
  const bool is_infinite = map.is("infinite");
  CellBox box = is_infinite ? tiles.drawn_box() : CellBox{0, 0, map.integer("width"), map.integer("height")};
  check_size(box.width, box.height, map.origin);
  drawing.cells = tiles.cells_in(box);
  // The battle's odd rows are the shifted ones, so a map whose first row is shifted needs one before it.
  if (drawing.grid.is_hex() && (box.top % 2 == 0) == (map.text("staggerindex") == "even")) {
    box = {box.left, box.top - 1, box.width, box.height + 1};
    check_size(box.width, box.height, map.origin);
    drawing.cells.insert(drawing.cells.begin(), static_cast<std::size_t>(box.width), Palette::wall);
    if (!is_infinite) {
      diagnostics.warn(
          map.origin,
          "the map's Stagger Index is Even, so a row of wall is put above it, and each row's number is one "
          "more than in Tiled; with Odd they are the same");
    }
  }
  drawing.grid.width = static_cast<std::int32_t>(box.width);
  drawing.grid.height = static_cast<std::int32_t>(box.height);
  return box;
}

}  // namespace

Drawing read_tiled(std::string_view text, const std::filesystem::path& file, const Reading& reading) {
  const Element map = parse_element(text, origin_of_file(file), "map");
  Drawing drawing{.origin = map.origin, .grid = reading.layout};
  drawing.grid.shape = shape_of(map);
  if (!map.is("infinite")) check_size(map.integer("width"), map.integer("height"), map.origin);
  LinkedFiles linked(reading);
  const Tilesets tilesets = linked.tilesets_of(map, file.parent_path());
  std::vector<Layer> layers;
  list_layers(map, {}, layers);

  std::vector<const Element*> tile_layers;
  for (const Layer& layer : layers) {
    if (layer.element->tag == "layer") tile_layers.push_back(layer.element);
  }
  const TileLayers tiles(tile_layers, tilesets, reading);
  const Projection projection(map, read_cells(map, tiles, drawing, *reading.diagnostics), drawing.grid);
  if (!tiles.names_any_terrain()) {
    reading.diagnostics->warn(
        map.origin,
        "no tile or layer names a terrain, so the whole map is floor; give a tile a class such as "
        "'wall', or a layer that name");
  }

  ObjectReader objects(projection, reading, drawing);
  for (const Layer& layer : layers) {
    for (const Element& object : layer.element->children) {
      if (object.tag != "object") continue;
      const Template* from =
          object.text("template").empty() ? nullptr : &linked.template_of(object, file.parent_path());
      objects.add(Object(object, from, tilesets, layer.offset));
    }
  }
  return drawing;
}

}  // namespace phalanx::content::maps
