#pragma once

#include <filesystem>
#include <optional>

#include "phalanx/sim/catalog.hpp"
#include "phalanx/sim/diagnostics.hpp"
#include "phalanx/sim/registry.hpp"

namespace phalanx::content {

/// Whether its extension is that of a map, or of a tileset or template that a map refers to.
bool is_map_file(const std::filesystem::path& file);

/// The catalog of a scenario, a file of rules or a bare map file, which has a map. It is empty if the rules
/// had errors. A scenario's other errors are reported too, but leave the map to be looked at. `root` is as
/// for `load_scenario`.
std::optional<sim::Catalog> load_map(const std::filesystem::path& file, const sim::Registry& registry,
                                     sim::Diagnostics& diagnostics, const std::filesystem::path& root = {});

}  // namespace phalanx::content
