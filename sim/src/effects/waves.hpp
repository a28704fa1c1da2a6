#pragma once

#include "effects/combat.hpp"

namespace phalanx::sim {

/// Adds an action to the next wave, as a root or a reaction as its `by` says. One whose target has
/// left is dropped.
void queue(Combat& combat, const Action& action);

/// Runs waves until no action is queued and nothing is raised.
void run_waves(Combat& combat);

/// Takes a hit through its target's `evade` and `pre_damage` components and its type's formula.
void measure_hit(Combat& combat, Action& hit);

/// Lands the wave's measured damage, its healing and its adds on each unit's bases, and raises what
/// they cause.
void apply_impacts(Combat& combat);

/// At commit: gives what did not fit under a maximum to the units whose maximum has risen since.
void commit_overheals(Combat& combat);

/// Passes a heal through its target's `pre_heal` components.
void measure_heal(Combat& combat, Action& heal);

/// Notes an occurrence, if any effect of the rules listens for its like.
inline void raise(Combat& combat, const RaisedSignal& raised) {
  if (combat.rules.hooks.has(raised.occurrence.signal) && raised.holder != no_row)
    combat.waves.raised.push_back(raised);
}

/// Lets each holder's components hear what was raised. Their actions join the next wave, and the windows
/// that they open or close move once all have heard.
void deliver_signals(Combat& combat);

/// Runs the components whose beat falls on this tick.
void pulse_by_tick(Combat& combat);

/// Runs the components of one unit whose beat falls on the turn that is ending.
void pulse_by_turn(Combat& combat, Row unit);

/// Sets an instance's `next_pulse_tick` to the first pulse after this tick.
void schedule_next_pulse(World& world, Row row);

/// Applies the effects of auras and zones to the units that they have come to reach, and lets go of the
/// instances that none reaches any longer.
/// With `only`, which ascends, the other units are left as they are.
void update_auras_and_zones(Combat& combat, std::optional<std::span<const Row>> only = std::nullopt);

}  // namespace phalanx::sim
