#pragma once

#include <string>
#include <vector>

#include "phalanx/sample/picture.hpp"

namespace phalanx::sample {

bool stdout_is_terminal();

/// Shows pictures on stdout, above a line for typing. It sets no mode of the terminal, so there is
/// nothing to restore however the program ends.
class Screen {
 public:
  void show(Picture& picture, const client::Session& session);
  /// Clears the line for typing.
  void prompt_again() { needs_prompt_ = true; }
  /// Leaves the last picture standing, with the cursor under it.
  void leave();

 private:
  Size size_{0, 0};
  std::vector<std::string> shown_;
  bool needs_prompt_ = true;
};

/// Lines from stdin, a terminal or a pipe alike, without waiting for them.
class Keyboard {
 public:
  Keyboard();

  std::vector<std::string> lines();

 private:
  std::string unfinished_;
  bool is_open_ = true;
};

}  // namespace phalanx::sample
