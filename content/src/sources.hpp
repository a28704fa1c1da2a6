#pragma once

#include <bitset>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "file_reader.hpp"
#include "folder.hpp"
#include "phalanx/content/limits.hpp"
#include "phalanx/sim/diagnostics.hpp"
#include "phalanx/sim/document.hpp"
#include "phalanx/sim/keys.hpp"
#include "repeats.hpp"
#include "tables/table.hpp"

namespace phalanx::content {

/// Positions in a list of sources.
using SourceSet = std::bitset<limits::max_files>;

/// One file that was read.
struct Source {
  /// Canonical.
  std::filesystem::path path;
  sim::Node document;
  /// All that it includes, however indirectly.
  SourceSet includes;
  /// Null for a TOML file.
  std::shared_ptr<const Table> table;
  /// Where the files that it names are looked for.
  std::filesystem::path folder;

  [[nodiscard]] bool has_fixed_columns() const { return table && table->has_fixed_columns; }
};

/// Reads the files and all that they include, each once and after those that it includes. A file that
/// cannot be read is reported and left out.
std::vector<Source> read_sources(std::span<const std::filesystem::path> paths, FileReader& files,
                                 sim::Diagnostics& diagnostics);

/// The entries of a file's `include` that are text. Any other is reported.
std::vector<sim::Field> include_entries(const sim::Node& document, sim::Diagnostics& diagnostics);

/// Whether a file's document sets a battle up, and does not only define rules.
bool describes_battle(const sim::Node& document);

/// A TOML file's text as a table. Empty if its syntax is wrong.
std::optional<sim::Node> read_toml(std::string_view text, const sim::Origin& file,
                                   sim::Diagnostics& diagnostics);

/// The position of the last character of the TOML string that opens at `at`.
std::size_t end_of_toml_string(std::string_view text, std::size_t at);

/// A CSV file's `document` and `table`. The document has the section that a TOML file would have, but its
/// definitions are not complete until `link_tables` has run. Empty if the file is no such table.
std::optional<Source> read_table(std::string_view text, const sim::Origin& file,
                                 sim::Diagnostics& diagnostics);

/// Completes CSV tables with what only all the files together tell: the attribute that each heading or name
/// stands for, each buff's place in held order, and the spelling of each item's slot.
void link_tables(std::span<Source> sources, Repeats& repeats, sim::Diagnostics& diagnostics);

}  // namespace phalanx::content
