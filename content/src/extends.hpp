#pragma once

#include <array>
#include <string_view>

#include "repeats.hpp"

namespace phalanx::content {

inline constexpr std::array<std::string_view, 9> definition_kinds{
    "attribute", "damage", "unit", "effect", "ability", "item", "selector", "terrain", "conduct"};

/// Writes out each definition that has `extends`, and drops that key, so that the simulation never sees it.
void resolve_extends(sim::Node& rules, Repeats& repeats, sim::Diagnostics& diagnostics);

/// The patch with its definitions written out. A base that it lacks, or that is the definition's own name, is
/// taken from `rules`. A definition whose bases cannot be followed stays as it is.
sim::Node extended_over(sim::Node patch, const sim::Node& rules);

}  // namespace phalanx::content
