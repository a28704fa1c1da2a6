#pragma once

#include <string>

#include "phalanx/sim/catalog.hpp"
#include "phalanx/sim/command.hpp"
#include "phalanx/sim/document.hpp"

/// Writes what the readers read. Loading the text gives the same nodes again.
namespace phalanx::content {

/// On one line. A table's members named in `first` lead, in that order.
std::string toml_value(const sim::Node& node, std::initializer_list<std::string_view> first = {});

/// A document of rules, with a heading for each definition.
std::string toml_rules(const sim::Node& rules);

/// An entry of a scenario's `command` list. The command is one that a battle found well formed.
std::string toml_command(sim::Tick tick, const sim::Command& command, const sim::Catalog& catalog);

}  // namespace phalanx::content
