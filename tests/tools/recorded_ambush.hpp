#pragma once

#include <sstream>
#include <string>
#include <vector>

#include "tools/program.hpp"

namespace phalanx::tools {

/// Begins with ambush.toml and its recording, ambush.phx.
class WithAmbush : public WithProgram {
 protected:
  void SetUp() override {
    WithProgram::SetUp();
    record_variant("ambush", "", "");
  }

  /// NAME.toml and NAME.phx, with one piece of the scenario's text replaced.
  static void record_variant(const std::string& name, const std::string& old,
                             const std::string& replacement) {
    std::string text = read(PHALANX_SOURCE_DIR "/tests/tools/ambush.toml");
    for (std::size_t at = 0; !old.empty() && (at = text.find(old, at)) != std::string::npos;
         at += replacement.size())
      text.replace(at, old.size(), replacement);
    write(name + ".toml", text);
    const Finished run = phalanx("run " + name + ".toml --record " + name + ".phx");
    ASSERT_EQ(run.exit, 0) << run.err;
  }

  static std::vector<std::string> lines_in(const std::string& text) {
    std::vector<std::string> lines;
    std::istringstream stream(text);
    for (std::string line; std::getline(stream, line);) lines.push_back(line);
    return lines;
  }
};

/// The scenarios of the packs that ship, without their tests.
inline std::vector<std::filesystem::path> shipped_scenarios() {
  std::vector<std::filesystem::path> files;
  for (const auto& pack : std::filesystem::directory_iterator(PHALANX_SOURCE_DIR "/content/packs")) {
    for (const auto& entry : std::filesystem::directory_iterator(pack)) {
      if (entry.path().extension() == ".toml") files.push_back(entry.path());
    }
  }
  return files;
}

}  // namespace phalanx::tools
