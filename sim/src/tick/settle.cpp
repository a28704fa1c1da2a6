#include "effects/drafts.hpp"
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
    if (draft.removal || draft.duration) continue;
    draft.removal = draft.stacks > 0 ? Removal::expired : Removal::no_stacks;
    if (draft.stacks == 0) continue;
    if (world.effects.has(draft.row, InstanceFlag::suppressed) ||
        !world.rules[draft.effect].hooks.has(Signal::expire))
      continue;
    raise(world, {draft.holder, {Signal::expire}, Agency::new_root, {.row = draft.row}, draft.source});
  }
  intents.ending_drafts.clear();
}

void raise_deaths(World& world) {
  Intents& intents = world.intents;
  const UnitTable& units = world.units;
  sort_and_drop_repeats(intents.fallen);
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
  const std::int32_t now = world.now().count;
  for (Row row = 0, rows = world.effects.rows(); row < rows; ++row) {
    if (world.effects.ends_at[row] <= now && has_run_out(world, row)) end_at_settle(world, row);
  }
  // A falling maximum or a spawn can leave a unit at 0 with no wave to blame.
  const Column<Fixed>& hp = world.units.base(AttributeId::hp);
  for (Row unit = 0, rows = world.units.rows(); unit < rows; ++unit) {
    if (hp[unit] <= Fixed{}) intents.fallen.push_back(unit);
  }

  while (!world.is_overloaded() && !(intents.ending_drafts.empty() && intents.fallen.empty())) {
    raise_expiries(world);
    raise_deaths(world);
    run_waves(world);
  }
}

}  // namespace phalanx::sim
