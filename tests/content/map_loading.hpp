#pragma once

#include "content/loading.hpp"
#include "phalanx/content/map_file.hpp"
#include "phalanx/content/toml_writer.hpp"

namespace phalanx::content {

/// Runs beside a copy of tests/content/maps.
class MapLoading : public Loading {
 protected:
  void SetUp() override {
    Loading::SetUp();
    std::filesystem::copy(PHALANX_SOURCE_DIR "/tests/content/maps", ".");
    write("rules.toml",
          "[unit.guard]\n[terrain.mud]\ncost = 2\n[terrain.water]\nsymbol = '≈'\nblocks = ['move']\n");
  }

  /// Writes main.toml with the map's file on line 3, and the text from line 4 on.
  static void write_with_map(const std::string& file, const std::string& text = "") {
    write("main.toml", "include = ['rules.toml']\n[map]\nfile = '" + file + "'\n" + text);
  }

  static Scenario load_main() {
    sim::Diagnostics diagnostics;
    std::optional<Scenario> scenario = load_scenario("main.toml", sim::Registry(), diagnostics);
    if (!scenario) throw std::runtime_error(diagnostics.error_text());
    return *scenario;
  }

  static std::vector<std::string> rows_in(const std::string& file) {
    sim::Diagnostics diagnostics;
    const std::optional<sim::Catalog> catalog = load_map(file, sim::Registry(), diagnostics);
    if (!catalog) return lines_of(diagnostics);
    const sim::TerrainMap& map = *catalog->map;
    std::vector<std::string> rows(map.height);
    for (std::size_t i = 0; i < map.cells.size(); ++i) rows[i / map.width] += map[map.cells[i]].symbol;
    return rows;
  }

  static std::vector<std::string> said_of(const std::string& file, const std::filesystem::path& root = {}) {
    sim::Diagnostics diagnostics;
    load_map(file, sim::Registry(), diagnostics, root);
    return lines_of(diagnostics);
  }

  /// Changes a file in one place, which must be there.
  static void edit(const std::string& file, const std::string& from, const std::string& to) {
    std::string text = read(file);
    write(file, text.replace(text.find(from), from.size(), to));
  }

  static std::string spawns_of(const Scenario& scenario) {
    return toml_value(*scenario.setup_document.find("spawn"));
  }
};

}  // namespace phalanx::content
