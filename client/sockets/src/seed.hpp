#pragma once

#include <random>

#include "phalanx/client/options.hpp"

namespace phalanx::client {

inline Options with_a_seed(Options options) {
  if (options.seed == 0) {
    std::random_device device;
    options.seed = std::uniform_int_distribution<std::uint64_t>()(device);
  }
  return options;
}

}  // namespace phalanx::client
