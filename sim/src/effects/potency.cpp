#include "effects/potency.hpp"

#include <algorithm>

#include "effects/drafts.hpp"
#include "effects/waves.hpp"
#include "numbers/arithmetic.hpp"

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
Instance field_instance(Combat& combat, EffectId effect, Row holder, UnitId source) {
  return {
      combat, {.holder = combat.units.id[holder], .credited = source, .effect = effect, .stacks = 1}, source};
}

/// What the draft will have in a potency's slot.
Fixed drafted_potency(const Combat& combat, const InstanceDraft& draft, std::size_t slot) {
  return {draft.first_slot ? combat.drafts.new_slots[*draft.first_slot + slot]
                           : combat.effects.slots[slot][draft.row]};
}

void draft_potencies(Combat& combat, Row position, std::span<const Fixed> results) {
  std::vector<Cell>& slots = combat.drafts.new_slots;
  InstanceDraft& draft = combat.drafts.all[position];
  const EffectDef& effect = combat.rules[draft.effect];
  const std::size_t first = draft.first_slot.value_or(slots.size());
  slots.resize(std::max(slots.size(), first + effect.state_slots));
  draft.first_slot = first;
  for (std::size_t i = 0; i < results.size(); ++i) slots[first + effect.potencies[i].slot] = results[i].raw;
}

}  // namespace

void freeze_potency(Combat& combat, Row draft, UnitId source, bool is_new) {
  const EffectDef& effect = combat.rules[combat.drafts.all[draft].effect];
  if (!is_new && (effect.potency == PotencyRule::first || effect.potencies.empty())) return;
  const List<Fixed> results =
      work_out(combat, drafted_instance(combat, draft, source, Cause::reaction, Attribution::new_root));
  if (!is_new && effect.potency == PotencyRule::strongest) {
    const Potency& first = effect.potencies.front();
    const Fixed kept = drafted_potency(combat, combat.drafts.all[draft], first.slot);
    if (strength_of(first, results.front()) <= strength_of(first, kept)) return;
  }
  draft_potencies(combat, draft, results);
}

std::int64_t field_strength(Combat& combat, EffectId effect, Row holder, UnitId source) {
  if (!combat.rules[effect].ranks_sources) return 0;
  const Potency& first = combat.rules[effect].potencies.front();
  return strength_of(first, field_instance(combat, effect, holder, source).evaluate(first.formula));
}

void follow_bearer(Combat& combat, Row instance, UnitId bearer, std::int64_t strength) {
  const EffectTable& effects = combat.effects;
  const EffectDef& effect = combat.rules[effects.effect[instance]];
  const bool changes_hands = effects.source[instance] != bearer;
  if (!changes_hands && !effect.follows_source) return;
  const Row holder = combat.row_of(effects.holder[instance]);
  const auto frozen = [&](const Potency& potency) { return Fixed{effects.slots[potency.slot][instance]}; };
  // While a direct application lasts, only a stronger bearer takes the instance from it.
  if (effects.ends_at[instance] > combat.clock_for(effect.duration, holder) &&
      (!effect.ranks_sources ||
       strength <= strength_of(effect.potencies.front(), frozen(effect.potencies.front()))))
    return;
  if (changes_hands) combat.drafts.all[draft_for(combat, instance)].source = bearer;
  if (!effect.potency_reads_source) return;
  const List<Fixed> results =
      work_out(combat, field_instance(combat, effects.effect[instance], holder, bearer));
  if (!std::ranges::equal(effect.potencies, results, {}, frozen))
    draft_potencies(combat, draft_for(combat, instance), results);
}

void commit_potency(Combat& combat, Row position) {
  const InstanceDraft& draft = combat.drafts.all[position];
  const EffectDef& effect = combat.rules[draft.effect];
  Instance instance =
      drafted_instance(combat, position, draft.source, Cause::reaction, Attribution::new_root);
  const bool refills = (draft.row == no_row && !draft.is_copy) || draft.refreshed || draft.gained_stack;
  for (const ShieldSlots& shield : effect.shields) {
    const auto of_all_stacks = [&](Fixed amount) { return std::max(Fixed{}, amount) * draft.stacks; };
    const Fixed full = of_all_stacks(drafted_potency(combat, draft, shield.full));
    const Fixed rise = std::max(Fixed{}, full - of_all_stacks(instance.get(Slot<Fixed>{shield.full})));
    const Slot<Fixed> left{shield.left};
    instance.set(left, refills ? full : std::min(instance.get(left) + rise, full));
  }
  if (draft.row == no_row || !draft.first_slot) return;
  for (const Potency& potency : effect.potencies)
    instance.set(Slot<Fixed>{potency.slot}, drafted_potency(combat, draft, potency.slot));
}

void check_shields(Combat& combat, Row instance, const Action& hit) {
  const EffectTable& effects = combat.effects;
  const EffectDef& effect = combat.rules[effects.effect[instance]];
  const auto is_used_up = [&](const ShieldSlots& shield) {
    return effects.slots[shield.left][instance] == 0;
  };
  if (effect.shields.empty() || !std::ranges::all_of(effect.shields, is_used_up)) return;
  const Occurrence broken{Signal::broken, hit.by.cause, hit.by.credited};
  raise(combat, {hit.target, broken, hit.root, {.row = instance}, effects.source[instance]});
  raise(combat, {hit.target, broken, hit.root});
  // An aura would bring it back on the next tick, full again.
  if (!effect.ends_when_broken || effects.has(instance, InstanceFlag::in_field)) return;
  const Row draft = draft_for(combat, instance);
  combat.drafts.all[draft].broken = true;
  combat.drafts.ending.push_back(draft);
}

}  // namespace phalanx::sim
