#include "effects/potency.hpp"

#include <algorithm>

#include "arithmetic.hpp"
#include "effects/drafts.hpp"
#include "tick/signals.hpp"

namespace phalanx::sim {
namespace {

std::int64_t strength_of(const Potency& potency, Fixed frozen) {
  return potency.neutral ? with_sign(false, magnitude(frozen.wide() - potency.neutral->raw)) : frozen.raw;
}

List<Fixed> work_out(World& world, const Instance& instance) {
  List<Fixed> results(world.pool);
  for (const Potency& potency : world.rules[instance.effect()].potencies)
    results.push_back(instance.evaluate(potency.formula));
  return results;
}

/// The instance that a field would give: one stack, and no end.
Instance field_instance(World& world, EffectId effect, Row holder, UnitId source) {
  return {
      world, {.holder = world.units.id[holder], .credited = source, .effect = effect, .stacks = 1}, source};
}

/// What the draft will have in a potency's slot.
Fixed drafted_potency(const World& world, const Draft& draft, std::size_t slot) {
  return {draft.first_slot ? world.intents.new_slots[*draft.first_slot + slot]
                           : world.effects.slots[slot][draft.row]};
}

void draft_potencies(World& world, Row position, std::span<const Fixed> results) {
  std::vector<Cell>& slots = world.intents.new_slots;
  Draft& draft = world.intents.drafts[position];
  const EffectDef& effect = world.rules[draft.effect];
  const std::size_t first = draft.first_slot.value_or(slots.size());
  slots.resize(std::max(slots.size(), first + effect.state_slots));
  draft.first_slot = first;
  for (std::size_t i = 0; i < results.size(); ++i) slots[first + effect.potencies[i].slot] = results[i].raw;
}

}  // namespace

void freeze_potency(World& world, Row draft, UnitId source, bool is_new) {
  const EffectDef& effect = world.rules[world.intents.drafts[draft].effect];
  if (!is_new && (effect.potency == PotencyRule::first || effect.potencies.empty())) return;
  const List<Fixed> results =
      work_out(world, drafted_instance(world, draft, source, Cause::reaction, Agency::new_root));
  if (!is_new && effect.potency == PotencyRule::strongest) {
    const Potency& first = effect.potencies.front();
    const Fixed kept = drafted_potency(world, world.intents.drafts[draft], first.slot);
    if (strength_of(first, results.front()) <= strength_of(first, kept)) return;
  }
  draft_potencies(world, draft, results);
}

std::int64_t field_strength(World& world, EffectId effect, Row holder, UnitId source) {
  if (!world.rules[effect].ranks_sources) return 0;
  const Potency& first = world.rules[effect].potencies.front();
  return strength_of(first, field_instance(world, effect, holder, source).evaluate(first.formula));
}

void follow_bearer(World& world, Row instance, UnitId bearer, std::int64_t strength) {
  const EffectTable& effects = world.effects;
  const EffectDef& effect = world.rules[effects.effect[instance]];
  const bool changes_hands = effects.source[instance] != bearer;
  if (!changes_hands && !effect.follows_source) return;
  const Row holder = world.row_of(effects.holder[instance]);
  const auto frozen = [&](const Potency& potency) { return Fixed{effects.slots[potency.slot][instance]}; };
  // While a direct application lasts, only a stronger bearer takes the instance from it.
  if (effects.ends_at[instance] > world.clock_for(effect.duration, holder) &&
      (!effect.ranks_sources ||
       strength <= strength_of(effect.potencies.front(), frozen(effect.potencies.front()))))
    return;
  if (changes_hands) world.intents.drafts[draft_for(world, instance)].source = bearer;
  if (!effect.potency_reads_source) return;
  const List<Fixed> results =
      work_out(world, field_instance(world, effects.effect[instance], holder, bearer));
  if (!std::ranges::equal(effect.potencies, results, {}, frozen))
    draft_potencies(world, draft_for(world, instance), results);
}

void land_potency(World& world, Row position) {
  const Draft& draft = world.intents.drafts[position];
  const EffectDef& effect = world.rules[draft.effect];
  Instance instance = drafted_instance(world, position, draft.source, Cause::reaction, Agency::new_root);
  const bool refills = draft.row == no_row || draft.refreshed || draft.gained_stack;
  for (const ShieldSlots& shield : effect.shields) {
    const auto of_all_stacks = [&](Fixed amount) { return std::max(Fixed{}, amount) * draft.stacks; };
    const Fixed full = of_all_stacks(drafted_potency(world, draft, shield.full));
    const Fixed rise = std::max(Fixed{}, full - of_all_stacks(instance.get(Slot<Fixed>{shield.full})));
    const Slot<Fixed> left{shield.left};
    instance.set(left, refills ? full : std::min(instance.get(left) + rise, full));
  }
  if (draft.row == no_row || !draft.first_slot) return;
  for (const Potency& potency : effect.potencies)
    instance.set(Slot<Fixed>{potency.slot}, drafted_potency(world, draft, potency.slot));
}

void check_shields(World& world, Row instance, const Action& hit) {
  const EffectTable& effects = world.effects;
  const EffectDef& effect = world.rules[effects.effect[instance]];
  const auto is_used_up = [&](const ShieldSlots& shield) {
    return effects.slots[shield.left][instance] == 0;
  };
  if (effect.shields.empty() || !std::ranges::all_of(effect.shields, is_used_up)) return;
  const Occurrence broken{Signal::broken, hit.by.cause, hit.by.credited};
  raise(world, {hit.target, broken, hit.root, {.row = instance}, effects.source[instance]});
  raise(world, {hit.target, broken, hit.root});
  // An aura would bring it back on the next tick, full again.
  if (!effect.ends_when_broken || effects.has(instance, InstanceFlag::in_field)) return;
  const Row draft = draft_for(world, instance);
  world.intents.drafts[draft].broken = true;
  world.intents.ending_drafts.push_back(draft);
}

}  // namespace phalanx::sim
