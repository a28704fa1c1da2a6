#pragma once

#include <cstdint>

#include "phalanx/sim/ids.hpp"
#include "phalanx/sim/state.hpp"

namespace phalanx::server {

/// What some of a match's clients are shown just now: the battle, a team's view of it, or its past.
class Feed {
 public:
  virtual ~Feed() = default;

  [[nodiscard]] virtual sim::Tick tick() const = 0;
  [[nodiscard]] virtual std::uint64_t hash() const = 0;
  [[nodiscard]] virtual const sim::State& state() const = 0;
};

}  // namespace phalanx::server
