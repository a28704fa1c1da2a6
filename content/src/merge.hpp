#pragma once

#include <optional>
#include <vector>

#include "phalanx/sim/rules.hpp"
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
  Repeats repeats;
};

/// It reads the map's file too, if there is one. It gives nothing if that cannot be used, since most of what
/// the readers would then report is only a consequence.
std::optional<Documents> merge(std::vector<Source> sources, FileReader& files, sim::Diagnostics& diagnostics);

/// The same, but it leaves `extends` as it is written, since a patch's bases may be in the rules that it
/// patches.
std::optional<Documents> merge_patch(std::vector<Source> sources, FileReader& files,
                                     sim::Diagnostics& diagnostics);

/// Compiles the rules. A fault in a value that many definitions share is reported once.
std::shared_ptr<const sim::Rules> compile_merged_rules(const Documents& documents,
                                                       const sim::Registry& registry,
                                                       sim::Diagnostics& diagnostics);

}  // namespace phalanx::content
