#include "tick/waves.hpp"

#include <algorithm>

#include "effects/drafts.hpp"
#include "runs.hpp"
#include "space/radix_sort.hpp"
#include "tick/impact.hpp"
#include "tick/shoves.hpp"
#include "tick/signals.hpp"

namespace phalanx::sim {
namespace {

bool is_reaction(const Action& action) { return action.by.root != Agency::new_root; }

EffectId definition_of(const Action& action) {
  return action.kind == Action::Kind::apply ? EffectId{action.subject} : action.by.effect;
}

void drop_waves_past_the_cap(World& world) {
  std::vector<std::int32_t>& reactions = world.intents.reactions_by_root;
  bool any_passes = false;
  for (const Action& action : world.intents.next_wave) {
    if (is_reaction(action) && ++reactions[action.root] > limits::max_reactions) any_passes = true;
  }
  if (!any_passes) return;

  struct Loss {
    UnitId target = UnitId::none;
    EffectId effect = EffectId::none;
    std::int32_t count = 0;
  };
  Map<std::int32_t, Loss> dropped(world.pool);
  std::erase_if(world.intents.next_wave, [&](const Action& action) {
    if (reactions[action.root] <= limits::max_reactions) return false;
    Loss& loss = dropped.try_emplace(action.root, Loss{world.units.id[action.target]}).first->second;
    // Lifesteal is no effect's doing, so the first that has one names the loss.
    if (loss.effect == EffectId::none) loss.effect = action.by.effect;
    ++loss.count;
    return true;
  });
  for (const auto& [root, loss] : dropped)
    world.count_refusal(Limit::reactions, loss.target, loss.effect, loss.count);
}

/// Makes the queued actions the wave: by target and kind, then in source order as the target sees it.
/// Any that still tie were queued by one unit, in an order that its reflection shares.
void take_next_wave(World& world) {
  Intents& intents = world.intents;
  std::vector<Place>& places = intents.wave_order;
  places.clear();
  for (const Action& action : intents.next_wave) {
    places.push_back({action.target << 3U | static_cast<Row>(action.kind), static_cast<Row>(places.size())});
  }
  radix_sort(std::span(places), intents.spare_order, std::uint64_t{world.units.rows()} << 3U);

  const auto comes_first = [&](const Place& first, const Place& second) {
    const Action& a = intents.next_wave[first.position];
    const Action& b = intents.next_wave[second.position];
    const auto rank = [&](UnitId unit) { return world.source_rank(world.units.team[a.target], unit); };
    if (a.by.credited != b.by.credited) return rank(a.by.credited) < rank(b.by.credited);
    if (definition_of(a) != definition_of(b)) return definition_of(a) < definition_of(b);
    return a.by.holder != b.by.holder ? rank(a.by.holder) < rank(b.by.holder)
                                      : first.position < second.position;
  };
  for_each_run(places, &Place::key, [&](std::span<Place> tied) {
    if (tied.size() > 1) std::ranges::sort(tied, comes_first);
  });

  intents.wave.clear();
  for (const Place& place : places) intents.wave.push_back(intents.next_wave[place.position]);
  intents.next_wave.clear();
}

// All that reads comes before all that writes a base, so formulas see bases as the last wave left them.
void run_wave(World& world) {
  const auto has_missed = [&](const Action& action) { return world.intents.missed[action.blow] != 0; };
  for (Action& action : world.intents.wave) {
    if (has_missed(action)) continue;
    switch (action.kind) {
      case Action::Kind::damage: measure_hit(world, action); break;
      case Action::Kind::apply: apply_effect(world, action); break;
      case Action::Kind::dispel: dispel_effects(world, action); break;
      case Action::Kind::remove_stacks: remove_stacks(world, action); break;
      case Action::Kind::summon: world.intents.summons.push_back(action); break;
      case Action::Kind::move: shove(world, action); break;
      case Action::Kind::heal: measure_heal(world, action); break;
      case Action::Kind::add: break;
    }
  }
  if (world.rules.hooks.has(Hook::evade)) std::erase_if(world.intents.wave, has_missed);
  if (!world.is_overloaded()) land_impacts(world);
}

}  // namespace

void queue(World& world, const Action& action) {
  if (action.target == no_row || !world.spend(work_cost::action)) return;
  Intents& intents = world.intents;
  Action& queued = intents.next_wave.emplace_back(action);
  queued.root = action.by.root;
  if (is_reaction(action)) return;
  queued.root = static_cast<std::int32_t>(intents.reactions_by_root.size());
  intents.reactions_by_root.push_back(0);
}

void run_waves(World& world) {
  while (!world.is_overloaded()) {
    if (!world.intents.next_wave.empty()) {
      take_next_wave(world);
      run_wave(world);
    }
    deliver_signals(world);
    drop_waves_past_the_cap(world);
    if (world.intents.next_wave.empty()) return;
  }
}

}  // namespace phalanx::sim
