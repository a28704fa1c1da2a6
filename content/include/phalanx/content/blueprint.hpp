#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "phalanx/content/scenario.hpp"

namespace phalanx::content {

/// A battle as plain data, so that it can be played under other rules than it was written or recorded with.
struct Blueprint {
  std::string name;
  sim::Node rules;
  sim::Node setup;
  /// What the ids in `script` stand for.
  sim::Catalog catalog;
  std::vector<ScriptedCommand> script;
};

Blueprint blueprint_of(const Scenario& scenario);

/// Compiles it, and renumbers its script. Empty if there were errors.
std::optional<Scenario> build(const Blueprint& blueprint, const sim::Registry& registry,
                              sim::Diagnostics& diagnostics);

/// The rules in a file and all that it includes, or in a folder less its scenarios. They need not be whole,
/// so they are not compiled. Empty if there were errors.
std::optional<sim::Node> load_patch(const std::filesystem::path& path, sim::Diagnostics& diagnostics);

/// Each definition, setting and zone of the patch takes the place of the one with its name, or is added.
/// It may extend a definition of the rules, even the one that it replaces. Zones with no name go together.
/// Gives those that differ, such as "unit.knight".
std::vector<std::string> apply_patch(sim::Node& rules, const sim::Node& patch);

/// The list in which a command's `subject` is a position, or null if it has no subject.
const sim::NameList* subjects_of(sim::CommandKind kind, const sim::Catalog& catalog);

/// The command with the id that its subject's name has in another catalog.
sim::Command renumbered(sim::Command command, const sim::Catalog& from, const sim::Catalog& to);

}  // namespace phalanx::content
