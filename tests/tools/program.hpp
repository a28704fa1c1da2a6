#pragma once

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>
#include <sys/wait.h>

#include <cstdlib>
#include <string>

#include "content/scratch.hpp"

namespace phalanx::tools {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

struct Finished {
  int exit = 0;
  std::string out;
  std::string err;

  [[nodiscard]] nlohmann::json json() const { return nlohmann::json::parse(out); }
};

/// Runs the `phalanx` program as a user does, from a shell.
class WithProgram : public testing::InScratchFolder {
 protected:
  static Finished phalanx(const std::string& arguments) {
    const std::string line = "'" PHALANX_PROGRAM "' >stdout.txt 2>stderr.txt " + arguments;
    // NOLINTNEXTLINE(concurrency-mt-unsafe, bugprone-command-processor): one thread types a user's line.
    const int status = std::system(line.c_str());
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read("stdout.txt"), read("stderr.txt")};
  }

  /// Unit 1 hits unit 2 for 50 on ticks 1 and 31, and wins. The text stands on line 2.
  static void write_duel(const std::string& file, const std::string& text = "") {
    write(file, "ticks = 100\n" + text +
                    "\n[[spawn]]\nunit = 'dummy'\nteam = 1\nat = [0, 0]\nattack = 50\n"
                    "[[spawn]]\nunit = 'dummy'\nteam = 2\nat = [1.2, 0]\n[unit.dummy]\n");
  }

  static std::string in_source(const std::string& path) { return "'" PHALANX_SOURCE_DIR "/" + path + "'"; }
};

}  // namespace phalanx::tools
