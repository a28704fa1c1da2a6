#include "maps/tilesets.hpp"

#include "folder.hpp"

namespace phalanx::content::maps {

Tile Tilesets::find(std::uint32_t id) const {
  const auto after = by_first_id.upper_bound(without_flips(id));
  if (after == by_first_id.begin()) return {};
  const auto& [first_id, set] = *std::prev(after);
  const auto tile = set->tiles.find(without_flips(id) - first_id);
  return {set, tile != set->tiles.end() ? tile->second : nullptr};
}

std::filesystem::path LinkedFiles::path_in(const Element& element, const char* key,
                                           const std::filesystem::path& folder) const {
  auto path = reading_->files->resolve(folder, element.text(key));
  if (!path) throw Fault(element.origin, sim::quote(key) + " " + path.error().message);
  return *std::move(path);
}

const Element& LinkedFiles::external_tileset(const Element& link, const std::filesystem::path& folder) {
  const std::filesystem::path file = path_in(link, "source", folder);
  if (const auto known = tileset_files_.find(file); known != tileset_files_.end()) return known->second;
  return tileset_files_[file] =
             parse_element(reading_->text_of(file, link.origin), origin_of_file(file), "tileset");
}

Tilesets LinkedFiles::tilesets_of(const Element& owner, const std::filesystem::path& folder) {
  Tilesets all;
  for (const Element& link : owner.children) {
    if (link.tag != "tileset") continue;
    // The tilesets that are built into Tiled have no file.
    const std::string& source = link.text("source");
    const bool is_external = !source.empty() && !source.starts_with(":/") && !source.starts_with("qrc:");
    const Element& element = is_external ? external_tileset(link, folder) : link;
    const auto [entry, is_new] = tilesets_.try_emplace(&element, Tileset{&element});
    all.by_first_id[link.integer("firstgid", 1)] = &entry->second;
    if (!is_new) continue;
    for (const Element& tile : element.children) {
      if (tile.tag == "tile") entry->second.tiles[tile.integer("id")] = &tile;
    }
  }
  return all;
}

const Template& LinkedFiles::template_of(const Element& object, const std::filesystem::path& folder) {
  const auto [entry, is_new] = templates_.try_emplace(object.text("template"));
  Template& found = entry->second;
  if (!is_new) return found;
  const std::filesystem::path file = path_in(object, "template", folder);
  found.root = parse_element(reading_->text_of(file, object.origin), origin_of_file(file), "template");
  found.object = found.root.child("object");
  if (found.object == nullptr) throw Fault(found.root.origin, "this template has no object");
  found.tilesets = tilesets_of(found.root, file.parent_path());
  return found;
}

}  // namespace phalanx::content::maps
