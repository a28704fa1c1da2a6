#include "chunks.hpp"
#include "effects/drafts.hpp"
#include "effects/held.hpp"
#include "runs.hpp"
#include "tick/phases.hpp"
#include "tick/signals.hpp"
#include "tick/waves.hpp"

namespace phalanx::sim {
namespace {

bool has_run_out(const World& world, Row row) {
  const EffectTable& effects = world.effects;
  const Row draft = world.intents.draft_of_row[row];
  const std::uint32_t flags = draft != no_row ? world.intents.drafts[draft].flags : effects.flags[row];
  if ((flags & bit(InstanceFlag::in_field)) != 0) return false;
  return effects.ends_at[row] <=
         world.clock_for(world.rules[effects.effect[row]].duration, world.row_of(effects.holder[row]));
}

void raise_expiries(World& world) {
  Intents& intents = world.intents;
  std::ranges::sort(intents.ending_drafts, {}, [&](Row draft) { return intents.drafts[draft].row; });
  for (const Row position : intents.ending_drafts) {
    Draft& draft = intents.drafts[position];
    const bool is_used_up = draft.broken && !draft.refreshed && !draft.gained_stack;
    const bool is_due = draft.ending && !draft.duration;
    if (draft.removal || (!is_used_up && !is_due)) continue;
    if (!is_used_up && draft.stacks > 1 && world.rules[draft.effect].expires_by_stack) {
      draft.duration = duration_for(world, draft.effect, draft.source, draft.holder);
      take_stacks(world, position, 1, {});
      continue;
    }
    draft.removal = draft.stacks > 0 ? Removal::expired : Removal::no_stacks;
    if (draft.stacks == 0) continue;
    if (world.effects.has(draft.row, InstanceFlag::suppressed) ||
        !world.rules[draft.effect].hooks.has(Signal::expire))
      continue;
    raise(world, {draft.holder, {Signal::expire}, Agency::new_root, {.row = draft.row}, draft.source});
  }
  intents.ending_drafts.clear();
}

/// Takes those of the fallen that have not yet had their chance out of the list, and gives it to them.
List<Row> raise_dying(World& world) {
  Intents& intents = world.intents;
  const UnitTable& units = world.units;
  List<Row> spared(world.pool);
  sort_and_drop_repeats(intents.fallen);
  for (const Row unit : intents.fallen) {
    if (units.base(AttributeId::hp)[unit] > Fixed{} || std::ranges::binary_search(intents.dying, unit) ||
        !listens_for_dying(world, unit))
      continue;
    spared.push_back(unit);
    raise(world, {unit, {Signal::dying, Cause::none, units.last_hurt_by[unit]}});
  }
  std::erase_if(intents.fallen, [&](Row unit) { return std::ranges::binary_search(spared, unit); });
  std::ranges::copy(spared, std::back_inserter(intents.dying));
  std::ranges::sort(intents.dying);
  return spared;
}

void judge_the_dying(World& world, std::span<const Row> dying) {
  for (const Row unit : dying) {
    const Fixed hp = world.units.base(AttributeId::hp)[unit];
    if (hp > Fixed{}) {
      world.log({.kind = EventKind::survive, .target = world.units.id[unit], .amount = hp});
    } else {
      world.intents.fallen.push_back(unit);
    }
  }
}

/// True if any instance has yet to hear that it goes.
bool raise_removals(World& world) {
  if (!world.rules.hooks.has(Signal::removed)) return false;
  Intents& intents = world.intents;
  const auto listens = [&](EffectId effect) { return world.rules[effect].hooks.has(Signal::removed); };
  for (const Row unit : intents.dead_rows)
    for_each_held(world, unit, listens, [&](Row row) { draft_for(world, row); });

  List<Row> going(world.pool);
  for (Row position = 0; position < intents.drafts.size() && world.spend(1); ++position) {
    Draft& draft = intents.drafts[position];
    if (draft.has_raised_removed || !listens(draft.effect) || world.rules[draft.effect].is_instant())
      continue;
    if (!draft.removal && draft.stacks == 0) draft.removal = Removal::no_stacks;
    if (!draft.removal && intents.dead[draft.holder] != 0) {
      draft.removal = Removal::holder_died;
      draft.remover = world.units.last_hurt_by[draft.holder];
    }
    draft.has_raised_removed = draft.removal.has_value();
    if (draft.removal && (draft.flags & bit(InstanceFlag::suppressed)) == 0) going.push_back(position);
  }
  sort_stably_by(world.pool, going, [&](Row position) { return intents.drafts[position].row; });
  for (const Row position : going) {
    const Draft& draft = intents.drafts[position];
    const Removal why = draft.removal.value_or(Removal::expired);
    const Occurrence removed{.signal = Signal::removed,
                             .other = why == Removal::expired ? UnitId::none : draft.remover,
                             .reason = why};
    // One that came on this tick stays within its root, or an effect that applies itself here would never
    // stop.
    const InstanceRef self =
        draft.row != no_row ? InstanceRef{.row = draft.row} : InstanceRef{.draft = position};
    raise(world, {draft.holder, removed, draft.root, self, draft.source});
  }
  return !going.empty();
}

void raise_deaths(World& world) {
  Intents& intents = world.intents;
  const UnitTable& units = world.units;
  for (const Row unit : intents.fallen) {
    if (intents.dead[unit] != 0 || units.base(AttributeId::hp)[unit] > Fixed{}) continue;
    intents.dead[unit] = 1;
    intents.dead_rows.push_back(unit);
    const UnitId killer = units.last_hurt_by[unit];
    world.log({.kind = EventKind::death, .source = killer, .target = units.id[unit]});
    raise(world, {unit, {Signal::death, Cause::none, killer}});
    raise(world, {world.row_of(killer), {Signal::kill, Cause::none, units.id[unit]}});
  }
  intents.fallen.clear();
}

}  // namespace

void settle(World& world) {
  Intents& intents = world.intents;
  // At most one turn ends a tick, so this also finds every duration in turns that may have run out.
  for_each_at_most(*world.executor, world.effects.ends_at.cells(), world.now().count, [&](Row row) {
    if (has_run_out(world, row)) end_at_settle(world, row);
  });
  // A falling maximum or a spawn can leave a unit at 0 with no wave to blame.
  for_each_at_most(*world.executor, world.units.base(AttributeId::hp).cells(), 0,
                   [&](Row unit) { intents.fallen.push_back(unit); });

  while (!world.is_overloaded()) {
    if (intents.ending_drafts.empty() && intents.fallen.empty() && !raise_removals(world)) break;
    raise_expiries(world);
    const List<Row> dying = raise_dying(world);
    raise_deaths(world);
    run_waves(world);
    judge_the_dying(world, dying);
  }
}

}  // namespace phalanx::sim
