#include "effects/waves.hpp"

#include <algorithm>

#include "effects/casts.hpp"
#include "effects/departed.hpp"
#include "effects/drafts.hpp"
#include "numbers/radix_sort.hpp"
#include "numbers/runs.hpp"
#include "space/space.hpp"

namespace phalanx::sim {
namespace {

bool is_reaction(const Action& action) { return action.by.root != Attribution::new_root; }

EffectId definition_of(const Action& action) {
  return action.kind == Action::Kind::apply ? EffectId{action.subject} : action.by.effect;
}

void drop_waves_past_the_cap(Combat& combat) {
  std::vector<std::int32_t>& reactions = combat.waves.reactions_by_root;
  bool any_passes = false;
  for (const Action& action : combat.waves.next) {
    if (is_reaction(action) && ++reactions[action.root] > limits::max_reactions) any_passes = true;
  }
  if (!any_passes) return;

  struct Loss {
    UnitId target = UnitId::none;
    EffectId effect = EffectId::none;
    std::int32_t count = 0;
  };
  Map<std::int32_t, Loss> dropped(combat.pool);
  std::erase_if(combat.waves.next, [&](const Action& action) {
    if (reactions[action.root] <= limits::max_reactions) return false;
    Loss& loss = dropped.try_emplace(action.root, Loss{combat.units.id[action.target]}).first->second;
    // Lifesteal is no effect's doing, so the first that has one names the loss.
    if (loss.effect == EffectId::none) loss.effect = action.by.effect;
    ++loss.count;
    return true;
  });
  for (const auto& [root, loss] : dropped)
    combat.count_refusal(Limit::reactions, loss.target, loss.effect, loss.count);
}

/// Makes the queued actions the wave: by target and kind, then in source order as the target sees it.
/// Any that still tie were queued by one unit, in an order that its reflection shares.
void take_next_wave(Combat& combat) {
  std::vector<SortEntry>& places = combat.waves.order;
  places.clear();
  for (const Action& action : combat.waves.next) {
    places.push_back({action.target << 4U | static_cast<Row>(action.kind), static_cast<Row>(places.size())});
  }
  radix_sort(std::span(places), combat.waves.spare_order, std::uint64_t{combat.units.rows()} << 4U);

  const auto comes_first = [&](const SortEntry& first, const SortEntry& second) {
    const Action& a = combat.waves.next[first.position];
    const Action& b = combat.waves.next[second.position];
    const auto rank = [&](UnitId unit) { return combat.source_rank(combat.units.team[a.target], unit); };
    if (a.by.credited != b.by.credited) return rank(a.by.credited) < rank(b.by.credited);
    if (definition_of(a) != definition_of(b)) return definition_of(a) < definition_of(b);
    return a.by.holder != b.by.holder ? rank(a.by.holder) < rank(b.by.holder)
                                      : first.position < second.position;
  };
  for_each_run(places, &SortEntry::key, [&](std::span<SortEntry> tied) {
    if (tied.size() > 1) std::ranges::sort(tied, comes_first);
  });

  combat.waves.current.clear();
  for (const SortEntry& place : places) combat.waves.current.push_back(combat.waves.next[place.position]);
  combat.waves.next.clear();
}

void force_move(Combat& combat, const Action& action) {
  const Row anchor = combat.row_of(action.anchor);
  const std::optional<Point> point = combat.waves.details_of(action).at;
  const std::optional<Point> to = point ? point : place_in_this_round(combat, action.anchor);
  if (!to || anchor == action.target) return;
  const UnitId unit = combat.units.id[action.target];
  ForcedMove move{.unit = action.target,
                  .way = Way{action.subject},
                  .anchor = action.anchor,
                  .anchor_at = *to,
                  .touching = point ? Fixed{}
                                    : value_of(combat, action.anchor, AttributeId::radius) +
                                          value_of(combat, unit, AttributeId::radius),
                  .event = combat.report.events.size()};
  const std::int64_t length = aim_forced_move(combat, combat.space, move, action.amount);
  if (length == 0) return;
  combat.space.forced_moves.push_back(move);
  combat.log(
      {EventKind::move, action.by.cause, action.anchor, unit, action.by.effect, EffectUid::none,
       action.subject, Fixed::thousandths(length), point.value_or(Point{}).x, point.value_or(Point{}).y},
      action.by.instance);
  if (is_channelling(combat, action.target) && action.by.credited != unit)
    interrupt_cast(combat, action.target, Interruption::moved, action.by.credited, action.root);
}

// All that reads comes before all that writes a base, so formulas see bases as the last wave left them.
void measure_wave(Combat& combat) {
  const Lull lull(combat);
  const auto has_missed = [&](const Action& action) { return combat.waves.missed[action.blow] != 0; };
  for (Action& action : combat.waves.current) {
    if (has_missed(action)) continue;
    switch (action.kind) {
      case Action::Kind::damage: measure_hit(combat, action); break;
      case Action::Kind::apply: apply_effect(combat, action); break;
      case Action::Kind::dispel: dispel_effects(combat, action); break;
      case Action::Kind::remove_stacks: remove_stacks(combat, action); break;
      case Action::Kind::summon: combat.waves.summons.push_back(action); break;
      case Action::Kind::move: force_move(combat, action); break;
      case Action::Kind::heal: measure_heal(combat, action); break;
      case Action::Kind::copy: copy_instances(combat, action); break;
      case Action::Kind::dismiss: combat.deaths.to_dismiss.push_back(action.target); break;
      case Action::Kind::interrupt:
        interrupt_cast(combat, action.target, Interruption::action, action.by.credited, action.root);
        break;
      case Action::Kind::cooldown: change_cooldowns(combat, action); break;
      case Action::Kind::add: break;
    }
  }
  if (combat.rules.hooks.has(Hook::evade)) std::erase_if(combat.waves.current, has_missed);
}

}  // namespace

void queue(Combat& combat, const Action& action) {
  if (action.target == no_row || !combat.spend(work_cost::action)) return;
  Action& queued = combat.waves.next.emplace_back(action);
  queued.root = action.by.root;
  if (is_reaction(action)) return;
  queued.root = static_cast<std::int32_t>(combat.waves.reactions_by_root.size());
  combat.waves.reactions_by_root.push_back(0);
}

void run_waves(Combat& combat) {
  while (!combat.is_overloaded()) {
    if (!combat.waves.next.empty()) {
      take_next_wave(combat);
      measure_wave(combat);
      if (!combat.is_overloaded()) apply_impacts(combat);
    }
    deliver_signals(combat);
    drop_waves_past_the_cap(combat);
    if (combat.waves.next.empty()) return;
  }
}

}  // namespace phalanx::sim
