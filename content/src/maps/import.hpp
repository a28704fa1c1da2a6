#pragma once

#include <filesystem>

#include "file_reader.hpp"
#include "merge.hpp"

namespace phalanx::content::maps {

/// Puts a map file into the documents, as the rows, symbols, spawns and zones that TOML would give. `asker`
/// is the `file` of a [map]. If it is empty there are no rules, and any terrain that the map names is
/// defined. False if the map cannot be used.
bool import_map(const std::filesystem::path& file, const sim::Origin& asker, FileReader& files,
                Documents& documents, sim::Diagnostics& diagnostics);

}  // namespace phalanx::content::maps
