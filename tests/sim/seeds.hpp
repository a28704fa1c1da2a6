#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <string>

namespace phalanx::sim::testing {

/// PHALANX_SEEDS=5000 looks further than CI has time to.
template <class Check>
void for_each_seed(Check check, std::uint64_t usual_seeds = 80) {
  const char* wanted = std::getenv("PHALANX_SEEDS");  // NOLINT(concurrency-mt-unsafe): nothing sets it.
  const std::uint64_t seeds = wanted != nullptr ? std::stoull(wanted) : usual_seeds;
  for (std::uint64_t seed = 1; seed <= seeds && !::testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    check(seed);
  }
}

}  // namespace phalanx::sim::testing
