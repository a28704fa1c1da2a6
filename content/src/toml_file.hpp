#pragma once

#include <optional>
#include <string_view>

#include "phalanx/sim/diagnostics.hpp"
#include "phalanx/sim/document.hpp"

namespace phalanx::content {

/// A TOML file's text as a table. Empty if its syntax is wrong.
std::optional<sim::Node> read_toml(std::string_view text, const sim::Origin& file,
                                   sim::Diagnostics& diagnostics);

}  // namespace phalanx::content
