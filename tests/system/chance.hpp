#pragma once

#include <chrono>
#include <cstdint>
#include <random>

namespace phalanx::testing {

/// The standard fixes the engine's numbers but not its distributions', so none of those is used.
class Chance {
 public:
  explicit Chance(std::uint64_t seed) : engine_(seed) {}

  std::uint64_t bits() { return engine_(); }
  /// Both ends included.
  int between(int low, int high) { return low + static_cast<int>(engine_() % (high - low + 1U)); }
  bool one_in(int count) { return between(1, count) == 1; }
  std::chrono::milliseconds milliseconds(int low, int high) {
    return std::chrono::milliseconds(between(low, high));
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace phalanx::testing
