#pragma once

#include <optional>
#include <vector>

#include "sources.hpp"

namespace phalanx::content {

/// Many files as one, in the parts that have different readers. Nothing in the rules tells which file a
/// definition came from, so moving one does not change their hash.
struct Documents {
  /// For `sim::compile_rules`.
  sim::Node rules;
  /// For `sim::read_setup`.
  sim::Node setup;
  /// What the simulation does not read: `command`, `expect`, `player_commands` and `deployment`.
  sim::Node script;
};

/// It reads the map's file too, if there is one. It gives nothing if that cannot be used, since most of what
/// the readers would then report is only a consequence.
std::optional<Documents> merge(std::vector<Source> sources, FileReader& files, sim::Diagnostics& diagnostics);

}  // namespace phalanx::content
