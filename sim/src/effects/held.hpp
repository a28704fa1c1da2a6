#pragma once

#include <cstdint>

#include "effects/combat.hpp"
#include "world/world.hpp"

// Reading the effects that units hold.
namespace phalanx::sim {

/// The first row from `row` up to `end` whose effect comes after `effect`. All are one holder's.
inline Row end_of_effect(const EffectTable& effects, EffectId effect, Row row, Row end) {
  while (row < end) {
    const Row middle = row + (end - row) / 2;
    if (effects.effect[middle] <= effect) {
      row = middle + 1;
    } else {
      end = middle;
    }
  }
  return row;
}

/// Visits, in held order, the rows of a unit's instances whose effects are `wanted`. The other effects
/// are leapt over, so a boss with ten thousand debuffs of one kind pays for them once. The computer is
/// shown no secret ones.
template <class Wanted, class Visit>
void for_each_held(const World& world, Row unit, Wanted wanted, Visit visit) {
  const Row end = world.first_held[unit + 1];
  for (Row row = world.first_held[unit]; row < end;) {
    const EffectId effect = world.effects.effect[row];
    const bool is_secret =
        world.thinker != Team::none && world.is_secret(world.units.allegiance[unit], effect);
    if (!is_secret && !world.spend(1)) return;
    const Row run_end = end_of_effect(world.effects, effect, row + 1, end);
    if (!is_secret && wanted(effect)) {
      for (; row < run_end && world.spend(1); ++row) visit(row);
    }
    row = run_end;
  }
}

/// Like `for_each_held`, but it skips suppressed instances.
template <class Wanted, class Visit>
void for_each_in_force(const World& world, Row unit, Wanted wanted, Visit visit) {
  for_each_held(world, unit, wanted, [&](Row row) {
    if (!world.effects.has(row, InstanceFlag::suppressed)) visit(row);
  });
}

/// Visits the instances that a dispel of these tags could take, suppressed or not.
template <class Visit>
void for_each_dispellable(const World& world, Row unit, const Tags& tags, Visit visit) {
  const auto dispellable = [&](EffectId effect) {
    return world.rules[effect].dispellable && (world.rules[effect].tags & tags).any();
  };
  for_each_held(world, unit, dispellable, [&](Row row) {
    if (!world.effects.has(row, InstanceFlag::passive) && world.effects.item[row] == ItemId::none) visit(row);
  });
}

/// Whether a unit holds an effect that answers `dying`, and so may outlive a lethal hit.
inline bool listens_for_dying(const World& world, Row unit) {
  if (!world.rules.hooks.has(Signal::dying)) return false;
  bool listens = false;
  for_each_in_force(
      world, unit, [&](EffectId effect) { return world.rules[effect].hooks.has(Signal::dying); },
      [&](Row /*row*/) { listens = true; });
  return listens;
}

/// A held instance, whose actions count as its source's.
inline Instance held_instance(Combat& combat, Row row, Cause cause,
                              std::int32_t root = Attribution::new_root) {
  const EffectTable& effects = combat.effects;
  return {combat,
          {effects.holder[row], effects.source[row], cause, root, effects.effect[row], {.row = row}},
          effects.source[row]};
}

/// Calls `visit(component, instance)` for each component in force on a unit that asked for `hook`. Any
/// actions count as the holder's.
template <class Visit>
void for_each_hooked(Combat& combat, Row unit, Hook hook, std::int32_t root, Visit visit) {
  if (!combat.rules.hooks.has(hook)) return;
  const auto hooked = [&](EffectId effect) { return combat.rules[effect].hooks.has(hook); };
  for_each_in_force(combat, unit, hooked, [&](Row row) {
    if (combat.spending.stacks_left(combat, row) == 0) return;
    // NOLINTNEXTLINE(misc-const-correctness): some visitors write to it.
    Instance instance(combat,
                      {combat.effects.holder[row],
                       combat.effects.holder[row],
                       Cause::reaction,
                       root,
                       combat.effects.effect[row],
                       {.row = row}},
                      combat.effects.source[row]);
    for (const Part& part : combat.rules[combat.effects.effect[row]].parts) {
      if (combat.spend(work_cost::call) && part.hooks.has(hook)) visit(*part.component, instance);
    }
  });
}

/// Like `for_each_hooked`, for the components that judge an incoming action. What each spends is gone before
/// the next one runs.
template <class Visit>
void for_each_interceptor(Combat& combat, const Action& action, Hook hook, Visit visit) {
  if (!combat.rules.hooks.has(hook)) return;
  SpendingLedger& spending = combat.spending;
  List<Row> ended(combat.pool);
  spending.begin({.team = combat.units.team[action.target], .blow = action.blow});
  for_each_hooked(combat, action.target, hook, action.root,
                  [&](const Component& component, Instance& instance) {
                    const std::size_t queued = combat.waves.next.size();
                    visit(component, instance);
                    spending.note(combat, queued);
                    const bool is_hit = hook == Hook::pre_damage && action.amount > Fixed{};
                    if (is_hit && combat.rules[instance.effect()].until.has(Signal::damage_taken) &&
                        !combat.rules[instance.effect()].expires_by_stack)
                      ended.push_back(instance.row());
                  });
  for (const Row row : ended) spending.note_end(combat, row);
  spending.end();
}

/// Turns for a duration in turns, else seconds. The highest value if there is no end in sight.
Fixed time_remaining(const Combat& combat, InstanceRef instance);

/// Rebuilds a unit's attribute values from its bases and what it holds.
void rebuild_values(Combat& combat, Row unit);

std::vector<Adjustment> list_adjustments(Combat& combat, Row unit);

/// Like `rebuild_values`, at commit, when also suppression, control flags, the shield's total, its form and
/// its side may change.
void recompute_attributes(Combat& combat, Row unit);

/// Reshapes the units in `drafts.stale_at_commit`. It leaves the list, and clamps no resource.
void recompute_the_changed(Combat& combat);

/// Lets the components that follow the battle look at it, on the units from `first` on. It changes only
/// slots, so that each sees the same values.
void update_followers(Combat& combat, Row first);

/// The tags that a unit's immunities suppress.
Tags suppressed_tags(const World& world, Row unit);

/// Suppresses what a unit is immune to and all but the strongest of each group, and lets the rest act.
void update_suppression(World& world, Row unit);

}  // namespace phalanx::sim
