#pragma once

#include <span>

#include "sources.hpp"

namespace phalanx::content {

/// Completes the buffs of CSV tables with what only all the files together tell: each row's place in
/// held order, and the attribute that each name in its `Enhance` stands for.
void link_tables(std::span<Source> sources, sim::Diagnostics& diagnostics);

}  // namespace phalanx::content
