#include "maps/drawing.hpp"

#include <algorithm>

#include "folder.hpp"
#include "phalanx/sim/limits.hpp"
#include "text.hpp"

namespace phalanx::content::maps {

Palette::Palette(const sim::Node* terrains, bool is_open) : is_open_(is_open) {
  add("floor");
  add("wall");
  if (terrains == nullptr) return;
  for (const sim::Node& terrain : terrains->children) {
    if (terrain.key != "floor" && terrain.key != "wall") add(terrain.key);
    if (names_.size() > sim::limits::max_terrains)
      throw Fault(terrain.origin, "there may be " + std::to_string(sim::limits::max_terrains) +
                                      " terrains, with floor and wall");
  }
}

void Palette::add(const std::string& name) {
  names_.push_back(name);
  folded_.push_back(fold_case(name));
}

std::optional<std::uint8_t> Palette::find(std::string_view name) const {
  auto position = std::ranges::find(names_, name) - names_.begin();
  if (position == std::ssize(names_))
    position = std::ranges::find(folded_, fold_case(trim(name))) - folded_.begin();
  if (position == std::ssize(names_)) return std::nullopt;
  return static_cast<std::uint8_t>(position);
}

std::uint8_t Palette::require(const std::string& name, const sim::Origin& origin, const std::string& namer,
                              sim::Diagnostics& diagnostics) {
  if (const auto known = find(name)) return *known;
  if (!is_open_) {
    throw Fault(origin,
                namer + " names the unknown terrain " + sim::quote(name) + diagnostics.suggest(name, names_));
  }
  if (names_.size() == sim::limits::max_terrains)
    throw Fault(origin, "the map names more than " + std::to_string(sim::limits::max_terrains) +
                            " terrains, which is the limit");
  diagnostics.warn(origin, "no rules define the terrain " + sim::quote(name) + ", so here it acts as floor" +
                               diagnostics.guess(name, names_));
  add(trim(name));
  return static_cast<std::uint8_t>(names_.size() - 1);
}

std::string Reading::text_of(const std::filesystem::path& file, const sim::Origin& asker) const {
  const sim::Origin whole = origin_of_file(file);
  const auto located = files->locate(file, *diagnostics);
  const sim::Result<std::string> bytes = located ? files->read(file) : located.error();
  if (!bytes && !asker.file) throw Fault(whole, "cannot be read: " + bytes.error().message);
  if (!bytes) throw Fault(asker, "cannot read " + *whole.file + ": " + bytes.error().message);
  sim::Diagnostics found;
  std::optional<std::string> text = decode_text(*bytes, whole, found);
  if (!text) throw Fault(found.all().front().origin, "this is not UTF-8 text, as the files of a map are");
  return *std::move(text);
}

void check_size(std::int64_t width, std::int64_t height, const sim::Origin& origin) {
  if (width < 1 || height < 1) throw Fault(origin, "the map has no cells");
  if (std::max(width, height) <= sim::limits::max_map_side) return;
  throw Fault(origin, "the map is too large: it is " + std::to_string(width) + " by " +
                          std::to_string(height) + " cells, and the limit is " +
                          std::to_string(sim::limits::max_map_side) + " a side");
}

Drawing read_drawing(const std::filesystem::path& file, const sim::Origin& asker, const Reading& reading) {
  const std::string text = reading.text_of(file, asker);
  const std::size_t first = text.find_first_not_of(" \t\n");
  if (first == std::string::npos) throw Fault(origin_of_file(file), "the file is empty");
  if (text[first] == '<' || text[first] == '{') return read_tiled(text, file, reading);
  return read_moving_ai(text, origin_of_file(file));
}

}  // namespace phalanx::content::maps
