#pragma once

#include <span>

#include "sources.hpp"

namespace phalanx::content {

/// Completes CSV tables with what only all the files together tell: each buff's place in held order, the
/// attribute that each name in its `Enhance` stands for, and the spelling of each item's slot.
void link_tables(std::span<Source> sources, sim::Diagnostics& diagnostics);

}  // namespace phalanx::content
