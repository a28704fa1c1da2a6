#include "tick/signals.hpp"

#include <algorithm>

#include "effects/drafts.hpp"
#include "effects/held.hpp"
#include "runs.hpp"

namespace phalanx::sim {
namespace {

// A cast's or an item's own work is done by its effect's `apply` triggers, and keeps its cause.
Cause cause_of_reaction(const Occurrence& occurrence) {
  const bool direct = occurrence.cause == Cause::ability || occurrence.cause == Cause::command;
  return occurrence.signal == Signal::apply && direct ? occurrence.cause : Cause::reaction;
}

void tell_instance(World& world, const Raised& raised, EffectId effect, InstanceRef self, UnitId source) {
  const Occurrence& occurrence = raised.occurrence;
  const UnitId holder = world.units.id[raised.holder];
  const UnitId credited = has_other_party(occurrence.signal) && !is_own(occurrence.signal) ? holder : source;
  Instance instance(
      world, {holder, credited, cause_of_reaction(occurrence), raised.root, effect, self, raised.stacks},
      source);
  for (const Part& part : world.rules[effect].parts) {
    if (world.spend(work_cost::call) && part.hooks.has(occurrence.signal))
      part.component->react(instance, occurrence);
  }
}

void tell_holder(World& world, const Raised& raised) {
  const InstanceRef only = raised.only;
  if (only.row != no_row || only.draft != no_row) {
    const EffectId effect =
        only.row != no_row ? world.effects.effect[only.row] : world.intents.drafts[only.draft].effect;
    tell_instance(world, raised, effect, only, raised.source);
    return;
  }
  const Signal signal = raised.occurrence.signal;
  // An effect with shields hears only of its own breaking.
  const auto listens = [&](EffectId effect) {
    return world.rules[effect].hooks.has(signal) &&
           (signal != Signal::broken || world.rules[effect].shields.empty());
  };
  Spending& spending = world.intents.spending;
  const std::size_t queued = world.intents.next_wave.size();
  List<Row> ended(world.pool);
  // Only an event with another party can come several times in one wave.
  if (has_other_party(signal)) spending.begin({world.units.team[raised.holder], signal});
  for_each_held(world, raised.holder, listens, [&](Row row) {
    const EffectId effect = world.effects.effect[row];
    // Like its time, the events that end an effect run on while it is suppressed.
    if (world.rules[effect].until.has(signal)) end_at_settle(world, row);
    if (!world.effects.has(row, InstanceFlag::suppressed) && spending.stacks_left(world, row) > 0)
      tell_instance(world, raised, effect, {.row = row}, world.effects.source[row]);
    if (world.rules[effect].until.has(signal) && has_other_party(signal) &&
        !world.rules[effect].expires_by_stack)
      ended.push_back(row);
  });
  for (const Row row : ended) spending.note_end(world, row);
  if (has_other_party(signal)) spending.note(world, queued);
  spending.end();
}

}  // namespace

void deliver_signals(World& world) {
  Intents& intents = world.intents;
  // They were raised in the order of unit ids, which must not show.
  sort_stably(world.pool, intents.raised, [&](const Raised& a, const Raised& b) {
    if (a.holder != b.holder) return a.holder < b.holder;
    const Team team = world.units.team[a.holder];
    return std::pair(a.occurrence.signal, world.source_rank(team, a.occurrence.other)) <
           std::pair(b.occurrence.signal, world.source_rank(team, b.occurrence.other));
  });
  for (const Raised& raised : intents.raised) tell_holder(world, raised);
  intents.raised.clear();

  sort_and_drop_repeats(intents.reshape_before_wave);
  for (const Row unit : intents.reshape_before_wave) rebuild_values(world, unit);
  intents.reshape_before_wave.clear();
}

}  // namespace phalanx::sim
