#pragma once

#include <stdexcept>
#include <string>

namespace phalanx::tools {

enum class Exit : int { fine = 0, check_failed = 1, bad_input = 2, cannot_here = 3 };

/// Ends a command, with its message on stderr.
class Failure : public std::runtime_error {
 public:
  Failure(Exit exit, const std::string& message) : std::runtime_error(message), exit_(exit) {}
  [[nodiscard]] Exit exit() const { return exit_; }

 private:
  Exit exit_;
};

}  // namespace phalanx::tools
