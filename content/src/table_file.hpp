#pragma once

#include <optional>
#include <string_view>

#include "phalanx/sim/diagnostics.hpp"
#include "phalanx/sim/document.hpp"

namespace phalanx::content {

/// A CSV table of buffs or items, as the `effect` or `item` table that a TOML file would have. Its
/// buffs are not complete until `link_tables` has run. Empty if it is no such table.
std::optional<sim::Node> read_table(std::string_view text, const sim::Origin& file,
                                    sim::Diagnostics& diagnostics);

}  // namespace phalanx::content
