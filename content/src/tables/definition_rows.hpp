#pragma once

#include <span>

#include "sources.hpp"
#include "tables/attribute_names.hpp"

namespace phalanx::content {

/// Gives each definition of the tables whose headings are keys the values in its row.
void read_definition_rows(std::span<Source> sources, const AttributeNames& attributes, Repeats& repeats,
                          sim::Diagnostics& diagnostics);

}  // namespace phalanx::content
