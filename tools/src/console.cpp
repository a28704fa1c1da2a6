#include "console.hpp"

#include <algorithm>
#include <iostream>
#include <map>
#include <vector>

#include "json_output.hpp"
#include "phalanx/content/printable.hpp"

namespace phalanx::tools {
namespace {

std::string file_of(const sim::Diagnostic& diagnostic) {
  return diagnostic.origin.file ? *diagnostic.origin.file : "";
}

/// Files keep the order in which they were first blamed, so one that could not be read comes before
/// those that miss its names.
std::vector<sim::Diagnostic> in_reading_order(const sim::Diagnostics& diagnostics) {
  std::map<std::string, std::size_t> ranks;
  for (const sim::Diagnostic& diagnostic : diagnostics.all())
    ranks.emplace(file_of(diagnostic), ranks.size());
  std::vector<sim::Diagnostic> sorted = diagnostics.all();
  std::ranges::stable_sort(sorted, {}, [&](const sim::Diagnostic& diagnostic) {
    return std::pair(ranks.at(file_of(diagnostic)), diagnostic.origin.line);
  });
  return sorted;
}

}  // namespace

void print_diagnostics(const sim::Diagnostics& diagnostics) {
  for (const sim::Diagnostic& diagnostic : in_reading_order(diagnostics)) {
    std::cerr << content::printable(sim::to_string(diagnostic)) + '\n';
  }
  const std::size_t unlisted = diagnostics.errors() + diagnostics.warnings() - diagnostics.all().size();
  if (unlisted > 0) std::cerr << "... and " << unlisted << " more\n";
}

nlohmann::ordered_json diagnostics_json(const sim::Diagnostics& diagnostics) {
  nlohmann::ordered_json list = nlohmann::ordered_json::array();
  for (const sim::Diagnostic& diagnostic : in_reading_order(diagnostics)) {
    list.push_back(
        {{"severity", diagnostic.severity == sim::Diagnostic::Severity::error ? "error" : "warning"},
         {"file", file_of(diagnostic)},
         {"line", diagnostic.origin.line},
         {"column", diagnostic.origin.column},
         {"message", diagnostic.message}});
  }
  return list;
}

void print_json_object(const nlohmann::ordered_json& object) { std::cout << json_line(object) << '\n'; }

std::string count_of(std::size_t count, std::string_view noun) {
  return (std::to_string(count) + " ").append(noun).append(count == 1 ? "" : "s");
}

}  // namespace phalanx::tools
