#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "phalanx/sim/diagnostics.hpp"
#include "phalanx/sim/registry.hpp"

namespace phalanx::content {

/// The JSON Schema of scenarios and files of rules, as the readers and the registry take them. It knows the
/// attributes and the names that the files and folders in `paths` define. With no paths, any number may be an
/// attribute. Empty if one of the files cannot be read, since its attributes would then be refused.
std::optional<std::string> json_schema(std::span<const std::filesystem::path> paths,
                                       const sim::Registry& registry, sim::Diagnostics& diagnostics);

}  // namespace phalanx::content
