#pragma once

#include <nlohmann/json_fwd.hpp>

#include <cstddef>
#include <string>
#include <string_view>

#include "commands.hpp"
#include "phalanx/sim/diagnostics.hpp"

namespace phalanx::tools {

/// Prints to stderr, file by file and line by line.
void print_diagnostics(const sim::Diagnostics& diagnostics);

/// A list of objects with `severity`, `file`, `line`, `column` and `message`.
nlohmann::ordered_json diagnostics_json(const sim::Diagnostics& diagnostics);

/// Prints the object on one line of stdout.
void print_json_object(const nlohmann::ordered_json& object);

/// "1 error", "2 errors".
std::string count_of(std::size_t count, std::string_view noun);

}  // namespace phalanx::tools
