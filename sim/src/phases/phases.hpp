#pragma once

#include "effects/combat.hpp"
#include "phases/intents.hpp"
#include "tables/hasher.hpp"

namespace phalanx::sim {

struct Battle::Impl {
  explicit Impl(std::shared_ptr<const Rules> rules) : combat(std::move(rules)) {}

  Combat combat;
  Intents intents{CommandResults(combat.pool)};
  Hasher hasher;
};

Combat& combat_of(Battle& battle);

/// Forgets what the last round gathered, and gives back the charges that are due.
void begin_round(Combat& combat, Intents& intents);

/// Works out what units and their effects do by themselves, and queues it as the first wave. It reads the
/// state as the tick began. It writes only what a unit or a projectile keeps about its own doings, which no
/// other reads: targets, orders, flags, wind-ups, cooldowns, casts, pulse timers and the flight of
/// projectiles.
void decide(Combat& combat, Intents& intents);
/// The second half of that, in which nobody is steered: auras, pulses, projectiles, attacks and regeneration.
void queue_first_wave(Combat& combat, Intents& intents);

/// What is left of `decide` in a later round of a tick, in which no time passes: the auras and zones on the
/// commanded units, and the attacks and projectiles of a turn.
void follow_commands(Combat& combat, Intents& intents);

/// Runs waves until nothing is left, and then ends the turn if that is due. It writes bases, slots and the
/// turn.
void resolve(Combat& combat, const CommandResults& commands);

/// Raises `expire`, `death` and `kill`, and runs the waves that follow.
void settle(Combat& combat);

/// Writes what the round has gathered. Held effects, positions and the set of units change nowhere else.
void commit(Combat& combat, const CommandResults& commands, ProjectileChanges& projectile_changes);

/// Runs a round with no commands if the last commit left something that must not wait for the next order: the
/// passives of a new form or, in turns, the triggers on a move or an arrival.
void catch_up(Combat& combat, Intents& intents);

/// Whether the battle would end now even if there were time left.
bool is_decided(const Combat& combat);
/// Ends the battle if it is decided, out of time or overloaded.
void judge_outcome(Combat& combat);

}  // namespace phalanx::sim
