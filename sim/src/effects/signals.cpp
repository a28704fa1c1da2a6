#include "effects/drafts.hpp"
#include "effects/held.hpp"
#include "effects/waves.hpp"
#include "numbers/runs.hpp"

namespace phalanx::sim {
namespace {

// A cast's or an item's own work is done by its effect's `apply` triggers, and keeps its cause.
Cause cause_of_reaction(const Occurrence& occurrence) {
  const bool direct = occurrence.cause == Cause::ability || occurrence.cause == Cause::command;
  return occurrence.signal == Signal::apply && direct ? occurrence.cause : Cause::reaction;
}

void tell_instance(Combat& combat, const RaisedSignal& raised, EffectId effect, InstanceRef self,
                   UnitId source) {
  const Occurrence& occurrence = raised.occurrence;
  const UnitId holder = combat.units.id[raised.holder];
  const UnitId credited = has_other_party(occurrence.signal) && !is_own(occurrence.signal) ? holder : source;
  Instance instance(combat,
                    {holder, credited, cause_of_reaction(occurrence), raised.root, effect, self,
                     raised.stacks, raised.spot},
                    source);
  for (const Part& part : combat.rules[effect].parts) {
    if (combat.spend(work_cost::call) && part.hooks.has(occurrence.signal))
      part.component->react(instance, occurrence);
  }
}

void tell_holder(Combat& combat, const RaisedSignal& raised) {
  const InstanceRef only = raised.only;
  if (only.row != no_row || only.draft != no_row) {
    const EffectId effect =
        only.row != no_row ? combat.effects.effect[only.row] : combat.drafts.all[only.draft].effect;
    tell_instance(combat, raised, effect, only, raised.source);
    return;
  }
  const Signal signal = raised.occurrence.signal;
  // An effect with shields hears only of its own breaking.
  const auto listens = [&](EffectId effect) {
    return combat.rules[effect].hooks.has(signal) &&
           (signal != Signal::broken || combat.rules[effect].shields.empty());
  };
  SpendingLedger& spending = combat.spending;
  const std::size_t queued = combat.waves.next.size();
  List<Row> ended(combat.pool);
  // Only an event with another party can come several times in one wave.
  if (has_other_party(signal)) spending.begin({combat.units.team[raised.holder], signal});
  for_each_held(combat, raised.holder, listens, [&](Row row) {
    const EffectId effect = combat.effects.effect[row];
    // Like its time, the events that end an effect run on while it is suppressed.
    if (combat.rules[effect].until.has(signal)) end_at_settle(combat, row);
    if (!combat.effects.has(row, InstanceFlag::suppressed) && spending.stacks_left(combat, row) > 0)
      tell_instance(combat, raised, effect, {.row = row}, combat.effects.source[row]);
    if (combat.rules[effect].until.has(signal) && has_other_party(signal) &&
        !combat.rules[effect].expires_by_stack)
      ended.push_back(row);
  });
  for (const Row row : ended) spending.note_end(combat, row);
  if (has_other_party(signal)) spending.note(combat, queued);
  spending.end();
}

void tell_holders(Combat& combat) {
  const Lull lull(combat);
  for (const RaisedSignal& raised : combat.waves.raised) tell_holder(combat, raised);
  combat.waves.raised.clear();
}

}  // namespace

void deliver_signals(Combat& combat) {
  // The signals were raised in the order of unit ids, which must not show.
  sort_stably(combat.pool, combat.waves.raised, [&](const RaisedSignal& a, const RaisedSignal& b) {
    if (a.holder != b.holder) return a.holder < b.holder;
    const Team team = combat.units.team[a.holder];
    return std::pair(a.occurrence.signal, combat.source_rank(team, a.occurrence.other)) <
           std::pair(b.occurrence.signal, combat.source_rank(team, b.occurrence.other));
  });
  tell_holders(combat);

  sort_and_drop_repeats(combat.waves.stale_before_wave);
  for (const Row unit : combat.waves.stale_before_wave) rebuild_values(combat, unit);
  combat.waves.stale_before_wave.clear();
}

}  // namespace phalanx::sim
