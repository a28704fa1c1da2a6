#pragma once

#include <random>

namespace phalanx::bench {

/// The standard fixes an engine's numbers but not a distribution's, so this uses none.
class Dice {
 public:
  int below(int limit) { return static_cast<int>(engine_() % static_cast<unsigned>(limit)); }

 private:
  std::mt19937 engine_{1};
};

}  // namespace phalanx::bench
