#pragma once

#include <stdexcept>
#include <utility>

#include "phalanx/sim/result.hpp"

namespace phalanx::server {

/// For an error that the match cannot go on from. Every way into a match catches what this throws.
template <class T>
T must(sim::Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  return *std::move(result);
}

}  // namespace phalanx::server
