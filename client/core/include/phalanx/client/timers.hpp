#pragma once

#include <cstdint>
#include <optional>

#include "phalanx/client/frame.hpp"
#include "phalanx/sim/facts.hpp"

// How long things have left, counted from a state's tick. Each time is in ticks or in the unit's own turns,
// is `instant` once it is over, and is `permanent` if no end is in sight. Any state and facts are safe to
// give: there is no answer if they lack what is asked about, as the facts of a server of 0.1.0 do.

namespace phalanx::client {

/// An effect from an aura, a zone or the terrain is permanent for as long as its holder stays there.
std::optional<sim::Duration> time_left(const sim::State& state, const sim::Facts& facts,
                                       const Effect& effect);

/// Of a unit's cast time, or of its channel once that has begun.
std::optional<sim::Duration> cast_time_left(const sim::State& state, const sim::Facts& facts,
                                            sim::UnitId unit);

/// Until an ability's cooldown is over, and until its next charge comes back. Under fog an enemy has neither.
std::optional<sim::Duration> cooldown_left(const sim::State& state, const sim::Facts& facts, sim::UnitId unit,
                                           sim::AbilityId ability);
std::optional<sim::Duration> recharge_left(const sim::State& state, const sim::Facts& facts, sim::UnitId unit,
                                           sim::AbilityId ability);

struct Turn {
  sim::Team team = sim::Team::none;
  /// None unless turns go by initiative and, under fog, the unit is in sight.
  sim::UnitId unit = sim::UnitId::none;
  sim::Tick began;
  /// Until it ends by itself, if it has a limit. `Facts::turn_ticks` is the whole of that.
  std::optional<std::int32_t> ticks_left;

  friend bool operator==(const Turn&, const Turn&) = default;
};

/// There is none in real time.
std::optional<Turn> turn_in(const sim::State& state, const sim::Facts& facts);

}  // namespace phalanx::client
