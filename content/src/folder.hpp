#pragma once

#include <filesystem>
#include <vector>

#include "phalanx/content/map_file.hpp"
#include "phalanx/sim/document.hpp"
#include "phalanx/sim/result.hpp"

namespace phalanx::content {

/// By its extension. Any other file that is named is read as TOML.
bool is_table_file(const std::filesystem::path& file);

/// Whether it is the folder of a pack's rules, whose files lean on each other.
bool is_rules_folder(const std::filesystem::path& folder);

/// The TOML files and tables in a folder and the folders below it, in the byte order of their names.
/// Hidden files and spreadsheets' lock files are passed over. `entries_seen` counts toward one limit
/// over several calls.
sim::Result<std::vector<std::filesystem::path>> list_folder(const std::filesystem::path& folder,
                                                            std::size_t& entries_seen);

/// A whole file, as messages name it.
sim::Origin origin_of_file(const std::filesystem::path& file);

}  // namespace phalanx::content
