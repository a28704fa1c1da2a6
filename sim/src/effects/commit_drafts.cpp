#include <algorithm>

#include "effects/contributors.hpp"
#include "effects/drafts.hpp"
#include "effects/held.hpp"
#include "effects/potency.hpp"
#include "effects/waves.hpp"

namespace phalanx::sim {
namespace {

void log_removal(World& world, UnitId holder, EffectId effect, EffectUid uid, Removal why) {
  world.log({.kind = EventKind::remove,
             .target = holder,
             .effect = effect,
             .effect_uid = uid,
             .subject = number(why)});
}

bool survives(const Combat& combat, const InstanceDraft& draft) {
  return !draft.removal && combat.deaths.is_dead[draft.holder] == 0;
}

void tell_of_new_stacks(Combat& combat, Row position) {
  const InstanceDraft& draft = combat.drafts.all[position];
  const std::int32_t before = draft.row != no_row ? combat.effects.stacks[draft.row] : 1;
  if ((draft.stacks == before || draft.is_copy) && !draft.gained_stack) return;
  Instance instance =
      drafted_instance(combat, position, draft.source, Cause::reaction, Attribution::new_root);
  for (const Part& part : combat.rules[draft.effect].parts)
    part.component->restack(instance, draft.gained_stack);
}

void write_changes(World& world, const InstanceDraft& draft, Row row) {
  EffectTable& effects = world.effects;
  effects.source.set(row, draft.source);
  effects.stacks.set(row, draft.stacks);
  effects.flags.set(row, draft.flags);
  if (draft.duration) {
    effects.ends_at.set(row, draft.extended_at ? *draft.extended_at + draft.duration->count
                                               : end_of(world, *draft.duration, draft.holder));
    effects.refreshed_tick.set(row, world.now());
    if (world.rules[draft.effect].restarts_beat)
      effects.applied_turn.set(row, world.turns_ended(draft.holder));
  }
  schedule_next_pulse(world, row);
}

/// Settles each draft's fate, changes the held rows in place, and returns the drafts of new instances.
List<Row> finish_drafts(Combat& combat, List<Row>& leaving) {
  List<Row> fresh(combat.pool);
  for (Row position = 0; position < combat.drafts.all.size(); ++position) {
    InstanceDraft& draft = combat.drafts.all[position];
    const EffectDef& effect = combat.rules[draft.effect];
    if (effect.is_instant()) continue;
    if (draft.stacks == 0 && !draft.removal) draft.removal = Removal::no_stacks;
    if (!draft.removal) {
      commit_potency(combat, position);
      tell_of_new_stacks(combat, position);
    }
    if (effect.hooks.has(Hook::shape) || effect.hooks.has(Hook::immunity) || effect.hooks.has(Hook::group) ||
        effect.tags.any()) {
      combat.drafts.stale_at_commit.push_back(combat.units.id[draft.holder]);
    }
    if (draft.row == no_row) {
      fresh.push_back(position);
    } else if (draft.removal) {
      leaving.push_back(draft.row);
      log_removal(combat, combat.units.id[draft.holder], draft.effect, draft.uid, *draft.removal);
    } else {
      write_changes(combat, draft, draft.row);
    }
  }
  return fresh;
}

void drop_instances_of_the_dead(Combat& combat, List<Row>& leaving) {
  for (const Row unit : combat.deaths.rows) {
    for (Row row = combat.first_held[unit]; row < combat.first_held[unit + 1]; ++row) {
      const Row draft = combat.drafts.of_row[row];
      if (draft != no_row && combat.drafts.all[draft].removal) continue;
      leaving.push_back(row);
      log_removal(combat, combat.units.id[unit], combat.effects.effect[row], combat.effects.uid[row],
                  Removal::holder_died);
    }
  }
}

void give_unique_ids(Combat& combat, List<Row>& fresh) {
  std::vector<InstanceDraft>& drafts = combat.drafts.all;
  std::ranges::sort(fresh, [&](Row a, Row b) {
    const InstanceDraft& first = drafts[a];
    const InstanceDraft& second = drafts[b];
    if (first.holder != second.holder) return first.holder < second.holder;
    const Team team = combat.units.team[first.holder];
    return std::tuple(first.effect, combat.source_rank(team, first.source), a) <
           std::tuple(second.effect, combat.source_rank(team, second.source), b);
  });
  for (const Row position : fresh) {
    InstanceDraft& draft = drafts[position];
    draft.uid = EffectUid{number(combat.clock.last_uid[0]) + 1};
    combat.clock.last_uid.set(0, draft.uid);
    if (survives(combat, draft)) continue;
    log_removal(combat, combat.units.id[draft.holder], draft.effect, draft.uid,
                draft.removal.value_or(Removal::holder_died));
  }
  for (const auto& [event, draft] : combat.events_awaiting_uid)
    combat.report.events[event].effect_uid = drafts[draft].uid;
  for (Overheal& overflow : combat.waves.overheals) {
    const Row draft = std::exchange(overflow.draft, no_row);
    if (overflow.heal && draft != no_row) overflow.heal->effect_uid = drafts[draft].uid;
  }
}

/// The rows that new instances will have, found while the index still holds.
List<Row> find_places(const Combat& combat, const List<Row>& fresh, const List<Row>& leaving) {
  List<Row> places(combat.pool);
  Row gone = 0;
  for (const Row position : fresh) {
    const InstanceDraft& draft = combat.drafts.all[position];
    const Row before = end_of_effect(combat.effects, draft.effect, combat.first_held[draft.holder],
                                     combat.first_held[draft.holder + 1]);
    while (gone < leaving.size() && leaving[gone] < before) ++gone;
    places.push_back(before - gone + static_cast<Row>(places.size()));
  }
  return places;
}

void write_new_instance(Combat& combat, const InstanceDraft& draft, Row row) {
  EffectTable& effects = combat.effects;
  effects.holder.set(row, combat.units.id[draft.holder]);
  effects.effect.set(row, draft.effect);
  effects.uid.set(row, draft.uid);
  effects.item.set(row, draft.item);
  effects.applied_tick.set(row, combat.now());
  effects.refreshed_tick.set(row, combat.now());
  effects.applied_turn.set(row, combat.turns_ended(draft.holder));
  effects.weight.set(row, draft.weight);
  for (std::size_t slot = 0; slot < combat.rules[draft.effect].state_slots; ++slot) {
    effects.slots[slot].set(row, combat.drafts.new_slots[draft.first_slot.value_or(0) + slot]);
  }
  write_changes(combat, draft, row);
}

void forget_drafts(Combat& combat) {
  for (const InstanceDraft& draft : combat.drafts.all) {
    if (draft.row != no_row) combat.drafts.of_row[draft.row] = no_row;
    combat.drafts.new_instances[draft.holder] = 0;
  }
  combat.drafts.all.clear();
  combat.drafts.new_slots.clear();
  combat.drafts.joinable.clear();
  combat.drafts.capped_instances.clear();
  combat.drafts.contributions.clear();
  combat.drafts.ending.clear();
  combat.events_awaiting_uid.clear();
  combat.waves.stale_before_wave.clear();
  // `start` at a birth, and `restack`, come too late for a wave.
  combat.waves.next.clear();
}

}  // namespace

void commit_drafts(Combat& combat) {
  List<Row> leaving(combat.pool);
  List<Row> fresh = finish_drafts(combat, leaving);
  drop_instances_of_the_dead(combat, leaving);
  std::ranges::sort(leaving);
  give_unique_ids(combat, fresh);

  const auto is_gone = [&](Row draft) { return !survives(combat, combat.drafts.all[draft]); };
  std::erase_if(fresh, is_gone);
  std::erase_if(combat.drafts.contributions, [&](const auto& contribution) {
    return is_gone(contribution.first) || combat.drafts.all[contribution.first].uid == EffectUid::none;
  });
  commit_contributions(combat);
  drop_contributors(combat, leaving);

  const List<Row> places = find_places(combat, fresh, leaving);
  combat.effects.table().replace(leaving, places, *combat.executor);
  for (std::size_t i = 0; i < fresh.size(); ++i)
    write_new_instance(combat, combat.drafts.all[fresh[i]], places[i]);
  if (!fresh.empty()) combat.effects.table().survey();
  forget_drafts(combat);
}

}  // namespace phalanx::sim
