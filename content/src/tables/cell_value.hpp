#pragma once

#include <optional>

#include "tables/cell.hpp"
#include "tables/key_types.hpp"

namespace phalanx::content {

/// The value that a TOML file would give the key. Empty if the cell is faulty, which it reports.
std::optional<sim::Node> read_cell_value(const TableCell& cell, const KeyType& type,
                                         sim::Diagnostics& diagnostics);

}  // namespace phalanx::content
