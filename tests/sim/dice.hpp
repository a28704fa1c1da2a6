#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>
#include <string>

namespace phalanx::sim::testing {

/// The standard distributions differ between libraries, so only the engine is used.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  std::int32_t between(std::int32_t least, std::int32_t most) {
    return least + static_cast<std::int32_t>(engine_() % static_cast<std::uint64_t>(most - least + 1));
  }
  bool one_in(std::int32_t times) { return between(1, times) == 1; }
  std::string pick(std::initializer_list<const char*> choices) {
    return choices.begin()[between(0, static_cast<std::int32_t>(choices.size()) - 1)];
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace phalanx::sim::testing
