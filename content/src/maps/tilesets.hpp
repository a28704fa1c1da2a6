#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>

#include "maps/drawing.hpp"
#include "maps/element.hpp"

namespace phalanx::content::maps {

struct Tileset {
  const Element* element = nullptr;
  /// Those that have something of their own, such as a class, by their id within the set.
  std::map<std::int64_t, const Element*> tiles;
};

struct Tile {
  /// Null if no tileset has the tile.
  const Tileset* set = nullptr;
  /// Null if the tileset says nothing of it.
  const Element* element = nullptr;
};

/// The tilesets of one map or template.
struct Tilesets {
  std::map<std::int64_t, const Tileset*> by_first_id;

  [[nodiscard]] Tile find(std::uint32_t id) const;
};

/// The top four bits of a tile's id say how it is flipped and turned.
constexpr std::uint32_t without_flips(std::uint32_t id) { return id & 0x0FFF'FFFFU; }

struct Template {
  Element root;
  const Element* object = nullptr;
  Tilesets tilesets;
};

/// Reads the tilesets and templates that a map refers to, each once.
class LinkedFiles {
 public:
  explicit LinkedFiles(const Reading& reading) : reading_(&reading) {}

  /// `owner` is a map or a template in `folder`, and must outlive the result.
  Tilesets tilesets_of(const Element& owner, const std::filesystem::path& folder);
  /// The template of an object in a map in `folder`.
  const Template& template_of(const Element& object, const std::filesystem::path& folder);

 private:
  [[nodiscard]] std::filesystem::path path_in(const Element& element, const char* key,
                                              const std::filesystem::path& folder) const;
  const Element& external_tileset(const Element& link, const std::filesystem::path& folder);

  const Reading* reading_;
  std::map<std::filesystem::path, Element> tileset_files_;
  std::map<const Element*, Tileset> tilesets_;
  std::map<std::string, Template> templates_;
};

}  // namespace phalanx::content::maps
