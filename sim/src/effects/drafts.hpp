#pragma once

#include "effects/combat.hpp"

// Changes to held effects. They gather in drafts while the waves run, and land together at commit.
namespace phalanx::sim {

/// The position of a held instance's draft, which is made if need be.
Row draft_for(Combat& combat, Row row);

/// A drafted instance, with the stacks and the time that it will have.
Instance drafted_instance(Combat& combat, Row draft, UnitId source, Cause cause, std::int32_t root);

/// Follows the stacking rule, and raises `apply`.
void apply_effect(Combat& combat, const Action& application);
/// Does what `apply_effect` does for a newborn unit's passive or the effect of an item that it wears, with no
/// event and no scaling.
void give_at_birth(Combat& combat, Row unit, EffectId effect, ItemId item = ItemId::none,
                   std::int32_t stacks = 1);

void dispel_effects(Combat& combat, const Action& action);
/// Picks the instances on the action's target, and queues their application to its `anchor`.
void copy_instances(Combat& combat, const Action& action);
/// Gives how many it took.
std::int32_t take_stacks(Combat& combat, Row position, std::int32_t count, const Attribution& by);
void remove_stacks(Combat& combat, const Action& action);
/// Lets a held instance raise `expire` when the tick settles, unless the tick refreshes it.
void end_at_settle(Combat& combat, Row row);

/// Writes all drafts to the tables, drops the instances of dead units, and empties the drafts. The
/// caller reindexes.
void commit_drafts(Combat& combat);

/// A duration in ticks times the given scales, to the nearest tick and at least one.
Duration scaled(Duration duration, Fixed scale, Fixed second_scale = Fixed::whole(1));

/// An effect's duration, as its source, its holder and `scale` make it.
Duration duration_for(const Combat& combat, EffectId id, UnitId source, Row holder,
                      Fixed scale = Fixed::whole(1));

/// The value of `ends_at` or `ready_at` for a duration that starts now on a unit.
std::int32_t end_of(const World& world, Duration duration, Row unit);

}  // namespace phalanx::sim
