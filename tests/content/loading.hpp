#pragma once

#include <gmock/gmock.h>

#include <stdexcept>
#include <string>
#include <vector>

#include "content/scratch.hpp"
#include "phalanx/content/scenario.hpp"

namespace phalanx::content {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::StartsWith;
using ::testing::UnorderedElementsAre;

inline std::vector<std::string> lines_of(const sim::Diagnostics& diagnostics) {
  std::vector<std::string> lines;
  lines.reserve(diagnostics.all().size());
  for (const sim::Diagnostic& diagnostic : diagnostics.all()) lines.push_back(sim::to_string(diagnostic));
  return lines;
}

class Loading : public testing::InScratchFolder {
 protected:
  /// Writes main.toml: a battle of one unit, with the text from its line 2 on.
  static void write_main(const std::string& text) {
    write("main.toml",
          "ticks = 10\n" + text + "\n[[spawn]]\nunit = 'dummy'\nteam = 1\nat = [0, 0]\n[unit.dummy]\n");
  }

  static Scenario load(const std::string& text, const Overrides& overrides = {}) {
    write_main(text);
    sim::Diagnostics diagnostics;
    std::optional<Scenario> scenario = load_scenario("main.toml", sim::Registry(), diagnostics, overrides);
    if (!scenario) throw std::runtime_error(diagnostics.error_text());
    return *scenario;
  }

  static std::vector<std::string> messages(const std::string& text) {
    write_main(text);
    sim::Diagnostics diagnostics;
    const bool loaded = load_scenario("main.toml", sim::Registry(), diagnostics).has_value();
    EXPECT_EQ(loaded, diagnostics.errors() == 0);
    return lines_of(diagnostics);
  }
};

}  // namespace phalanx::content
