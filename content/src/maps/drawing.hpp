#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "file_reader.hpp"
#include "phalanx/sim/diagnostics.hpp"
#include "phalanx/sim/grid.hpp"
#include "phalanx/sim/ids.hpp"

/// Reads the maps that other programs save.
namespace phalanx::content::maps {

/// Ends the reading of a map, since what follows a fault in one cannot be trusted.
class Fault : public std::runtime_error {
 public:
  Fault(sim::Origin origin, const std::string& cause)
      : std::runtime_error(cause), origin_(std::move(origin)) {}
  [[nodiscard]] const sim::Origin& origin() const { return origin_; }

 private:
  sim::Origin origin_;
};

/// The terrains that a map may name. The first two are floor and wall.
class Palette {
 public:
  static constexpr std::uint8_t floor = 0;
  static constexpr std::uint8_t wall = 1;

  /// `terrains` is that table of the rules, if they have one. An open palette takes in any name.
  Palette(const sim::Node* terrains, bool is_open);

  /// A name in another case will do, since Tiled's users capitalise their classes and layers.
  [[nodiscard]] std::optional<std::uint8_t> find(std::string_view name) const;
  /// For a name that must be a terrain's. `namer` is such as "the tile in cell [1, 2]".
  std::uint8_t require(const std::string& name, const sim::Origin& origin, const std::string& namer,
                       sim::Diagnostics& diagnostics);
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

 private:
  void add(const std::string& name);

  std::vector<std::string> names_;
  std::vector<std::string> folded_;
  bool is_open_;
};

/// What a map file holds.
struct Drawing {
  sim::Origin origin;
  /// The reader sets its shape, width and height.
  sim::Grid grid;
  /// Positions in the palette, row by row.
  std::vector<std::uint8_t> cells;
  /// The objects, as the tables that a TOML file would have. A deployment zone may also have `time`.
  std::vector<sim::Node> spawns;
  std::vector<sim::Node> zones;
  std::vector<sim::Node> deployment_zones;
  /// Each is a definition of conduct, with its name as its key.
  std::vector<sim::Node> lanes;
};

/// What the readers of one map share.
struct Reading {
  FileReader* files = nullptr;
  Palette* palette = nullptr;
  sim::Diagnostics* diagnostics = nullptr;
  /// Its `cell_size` and `origin` turn pixels into positions.
  sim::Grid layout;

  /// A file's decoded text. `asker` is where the file is named, if anywhere.
  [[nodiscard]] std::string text_of(const std::filesystem::path& file, const sim::Origin& asker) const;
};

/// These, and `read_drawing`, throw a Fault.
Drawing read_moving_ai(std::string_view text, const sim::Origin& file);
Drawing read_tiled(std::string_view text, const std::filesystem::path& file, const Reading& reading);
void check_size(std::int64_t width, std::int64_t height, const sim::Origin& origin);

/// Reads a map of any format, which its text tells.
Drawing read_drawing(const std::filesystem::path& file, const sim::Origin& asker, const Reading& reading);

}  // namespace phalanx::content::maps
