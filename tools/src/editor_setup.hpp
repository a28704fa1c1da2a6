#pragma once

#include <filesystem>
#include <string_view>

#include "phalanx/sim/registry.hpp"

namespace phalanx::tools {

inline constexpr std::string_view schema_file_name = "phalanx.schema.json";

/// Writes the schema of a new pack into its folder, and points TOML editors at it.
void set_up_editors(const std::filesystem::path& folder, const sim::Registry& registry);

}  // namespace phalanx::tools
