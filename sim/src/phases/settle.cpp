#include "effects/drafts.hpp"
#include "effects/held.hpp"
#include "effects/waves.hpp"
#include "numbers/chunks.hpp"
#include "numbers/runs.hpp"
#include "phases/phases.hpp"

namespace phalanx::sim {
namespace {

bool has_run_out(const Combat& combat, Row row) {
  const EffectTable& effects = combat.effects;
  const Row draft = combat.drafts.of_row[row];
  const std::uint32_t flags = draft != no_row ? combat.drafts.all[draft].flags : effects.flags[row];
  if ((flags & bit(InstanceFlag::in_field)) != 0) return false;
  return effects.ends_at[row] <=
         combat.clock_for(combat.rules[effects.effect[row]].duration, combat.row_of(effects.holder[row]));
}

void raise_expiries(Combat& combat) {
  std::ranges::sort(combat.drafts.ending, {}, [&](Row draft) { return combat.drafts.all[draft].row; });
  for (const Row position : combat.drafts.ending) {
    InstanceDraft& draft = combat.drafts.all[position];
    const bool is_used_up = draft.broken && !draft.refreshed && !draft.gained_stack;
    const bool is_due = draft.ending && !draft.duration;
    if (draft.removal || (!is_used_up && !is_due)) continue;
    if (!is_used_up && draft.stacks > 1 && combat.rules[draft.effect].expires_by_stack) {
      draft.duration = duration_for(combat, draft.effect, draft.source, draft.holder);
      take_stacks(combat, position, 1, {});
      continue;
    }
    draft.removal = draft.stacks > 0 ? Removal::expired : Removal::no_stacks;
    if (draft.stacks == 0) continue;
    if (combat.effects.has(draft.row, InstanceFlag::suppressed) ||
        !combat.rules[draft.effect].hooks.has(Signal::expire))
      continue;
    raise(combat, {draft.holder, {Signal::expire}, Attribution::new_root, {.row = draft.row}, draft.source});
  }
  combat.drafts.ending.clear();
}

/// Takes those of the fallen that have not yet had their chance out of the list, and gives it to them.
List<Row> raise_dying(Combat& combat) {
  const UnitTable& units = combat.units;
  List<Row> spared(combat.pool);
  sort_and_drop_repeats(combat.deaths.fallen);
  for (const Row unit : combat.deaths.fallen) {
    if (units.base(AttributeId::hp)[unit] > Fixed{} ||
        std::ranges::binary_search(combat.deaths.dying, unit) || !listens_for_dying(combat, unit))
      continue;
    spared.push_back(unit);
    raise(combat, {unit, {Signal::dying, Cause::none, units.last_hurt_by[unit]}});
  }
  std::erase_if(combat.deaths.fallen, [&](Row unit) { return std::ranges::binary_search(spared, unit); });
  std::ranges::copy(spared, std::back_inserter(combat.deaths.dying));
  std::ranges::sort(combat.deaths.dying);
  return spared;
}

void judge_the_dying(Combat& combat, std::span<const Row> dying) {
  for (const Row unit : dying) {
    const Fixed hp = combat.units.base(AttributeId::hp)[unit];
    if (hp > Fixed{}) {
      combat.log({.kind = EventKind::survive, .target = combat.units.id[unit], .amount = hp});
    } else {
      combat.deaths.fallen.push_back(unit);
    }
  }
}

/// True if any instance has yet to hear that it goes.
bool raise_removals(Combat& combat) {
  if (!combat.rules.hooks.has(Signal::removed)) return false;
  const auto listens = [&](EffectId effect) { return combat.rules[effect].hooks.has(Signal::removed); };
  for (const Row unit : combat.deaths.rows)
    for_each_held(combat, unit, listens, [&](Row row) { draft_for(combat, row); });

  List<Row> going(combat.pool);
  for (Row position = 0; position < combat.drafts.all.size() && combat.spend(1); ++position) {
    InstanceDraft& draft = combat.drafts.all[position];
    if (draft.has_raised_removed || !listens(draft.effect) || combat.rules[draft.effect].is_instant())
      continue;
    if (!draft.removal && draft.stacks == 0) draft.removal = Removal::no_stacks;
    if (!draft.removal && combat.deaths.is_dead[draft.holder] != 0) {
      draft.removal = Removal::holder_died;
      draft.remover = combat.units.last_hurt_by[draft.holder];
    }
    draft.has_raised_removed = draft.removal.has_value();
    if (draft.removal && (draft.flags & bit(InstanceFlag::suppressed)) == 0) going.push_back(position);
  }
  sort_stably_by(combat.pool, going, [&](Row position) { return combat.drafts.all[position].row; });
  for (const Row position : going) {
    const InstanceDraft& draft = combat.drafts.all[position];
    const Removal why = draft.removal.value_or(Removal::expired);
    const Occurrence removed{.signal = Signal::removed,
                             .other = why == Removal::expired ? UnitId::none : draft.remover,
                             .reason = why};
    // An instance that came on this tick stays within its root, or an effect that applies itself here would
    // never stop.
    const InstanceRef self =
        draft.row != no_row ? InstanceRef{.row = draft.row} : InstanceRef{.draft = position};
    raise(combat, {draft.holder, removed, draft.root, self, draft.source});
  }
  return !going.empty();
}

void raise_deaths(Combat& combat) {
  const UnitTable& units = combat.units;
  for (const Row unit : combat.deaths.fallen) {
    if (combat.deaths.is_dead[unit] != 0 || units.base(AttributeId::hp)[unit] > Fixed{}) continue;
    combat.deaths.is_dead[unit] = 1;
    combat.deaths.rows.push_back(unit);
    const UnitId killer = units.last_hurt_by[unit];
    combat.log({.kind = EventKind::death, .source = killer, .target = units.id[unit]});
    raise(combat, {unit, {Signal::death, Cause::none, killer}});
    raise(combat, {combat.row_of(killer), {Signal::kill, Cause::none, units.id[unit]}});
  }
  combat.deaths.fallen.clear();
}

/// A unit that is killed in the same round has a true death, and loses only its corpse.
void raise_dismissals(Combat& combat) {
  Deaths& deaths = combat.deaths;
  for (const Row unit : deaths.to_dismiss) {
    if (deaths.is_dead[unit] != 0) {
      combat.waves.dismissed_corpses.push_back(combat.units.id[unit]);
      continue;
    }
    deaths.is_dead[unit] = 1;
    deaths.rows.push_back(unit);
    deaths.dismissed.push_back(unit);
    combat.units.last_hurt_by.set(unit, UnitId::none);
    combat.log(
        {.kind = EventKind::death, .target = combat.units.id[unit], .subject = number(Demise::dismissed)});
    raise(combat, {unit, {Signal::death}});
  }
  deaths.to_dismiss.clear();
}

void end_lifetimes(Combat& combat) {
  const LifeTable& lives = combat.lives;
  for_each_at_most(*combat.executor, lives.ends_at.cells(), combat.now().count, [&](Row row) {
    const Row unit = combat.row_of(lives.unit[row]);
    if (unit != no_row && (lives.in_turns[row] == 0 || lives.ends_at[row] <= combat.turns_ended(unit)))
      combat.deaths.to_dismiss.push_back(unit);
  });
}

}  // namespace

void settle(Combat& combat) {
  // At most one turn ends a tick, so this also finds every duration in turns that may have run out.
  for_each_at_most(*combat.executor, combat.effects.ends_at.cells(), combat.now().count, [&](Row row) {
    if (has_run_out(combat, row)) end_at_settle(combat, row);
  });
  // A falling maximum or a spawn can leave a unit at 0 with no wave to blame.
  for_each_at_most(*combat.executor, combat.units.base(AttributeId::hp).cells(), 0,
                   [&](Row unit) { combat.deaths.fallen.push_back(unit); });

  end_lifetimes(combat);
  while (!combat.is_overloaded()) {
    if (combat.drafts.ending.empty() && combat.deaths.fallen.empty() && combat.deaths.to_dismiss.empty() &&
        !raise_removals(combat))
      break;
    raise_expiries(combat);
    const List<Row> dying = raise_dying(combat);
    raise_deaths(combat);
    if (dying.empty()) raise_dismissals(combat);
    run_waves(combat);
    judge_the_dying(combat, dying);
  }
}

}  // namespace phalanx::sim
