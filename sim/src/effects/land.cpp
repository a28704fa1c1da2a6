#include <algorithm>
#include <array>

#include "effects/contributors.hpp"
#include "effects/drafts.hpp"
#include "effects/held.hpp"
#include "effects/potency.hpp"
#include "effects/pulses.hpp"

namespace phalanx::sim {
namespace {

void log_removal(World& world, UnitId holder, EffectId effect, EffectUid uid, Removal why) {
  world.log({.kind = EventKind::remove,
             .target = holder,
             .effect = effect,
             .effect_uid = uid,
             .subject = number(why)});
}

bool survives(const World& world, const Draft& draft) {
  return !draft.removal && world.intents.dead[draft.holder] == 0;
}

void tell_of_new_stacks(World& world, Row position) {
  const Draft& draft = world.intents.drafts[position];
  const std::int32_t before = draft.row != no_row ? world.effects.stacks[draft.row] : 1;
  if (draft.stacks == before && !draft.gained_stack) return;
  Instance instance = drafted_instance(world, position, draft.source, Cause::reaction, Agency::new_root);
  for (const Part& part : world.rules[draft.effect].parts)
    part.component->restack(instance, draft.gained_stack);
}

void write_changes(World& world, const Draft& draft, Row row) {
  EffectTable& effects = world.effects;
  effects.source.set(row, draft.source);
  effects.stacks.set(row, draft.stacks);
  effects.flags.set(row, draft.flags);
  if (draft.duration) {
    effects.ends_at.set(row, draft.extended_at ? *draft.extended_at + draft.duration->count
                                               : end_of(world, *draft.duration, draft.holder));
    effects.refreshed_tick.set(row, world.now());
    if (world.rules[draft.effect].restarts_beat)
      effects.applied_turn.set(row, world.teams.turns_ended[world.team_row(world.units.team[draft.holder])]);
  }
  schedule_next_pulse(world, row);
}

/// Settles each draft's fate, changes the held rows in place, and returns the drafts of new instances.
List<Row> finish_drafts(World& world, List<Row>& leaving) {
  List<Row> fresh(world.pool);
  for (Row position = 0; position < world.intents.drafts.size(); ++position) {
    Draft& draft = world.intents.drafts[position];
    const EffectDef& effect = world.rules[draft.effect];
    if (effect.is_instant()) continue;
    if (draft.stacks == 0 && !draft.removal) draft.removal = Removal::no_stacks;
    if (!draft.removal) {
      land_potency(world, position);
      tell_of_new_stacks(world, position);
    }
    if (effect.hooks.has(Hook::shape) || effect.hooks.has(Hook::immunity) || effect.hooks.has(Hook::group) ||
        effect.tags.any()) {
      world.intents.reshape_at_commit.push_back(world.units.id[draft.holder]);
    }
    if (draft.row == no_row) {
      fresh.push_back(position);
    } else if (draft.removal) {
      leaving.push_back(draft.row);
      log_removal(world, world.units.id[draft.holder], draft.effect, draft.uid, *draft.removal);
    } else {
      write_changes(world, draft, draft.row);
    }
  }
  return fresh;
}

void drop_instances_of_the_dead(World& world, List<Row>& leaving) {
  for (const Row unit : world.intents.dead_rows) {
    for (Row row = world.first_held[unit]; row < world.first_held[unit + 1]; ++row) {
      const Row draft = world.intents.draft_of_row[row];
      if (draft != no_row && world.intents.drafts[draft].removal) continue;
      leaving.push_back(row);
      log_removal(world, world.units.id[unit], world.effects.effect[row], world.effects.uid[row],
                  Removal::holder_died);
    }
  }
}

void give_unique_ids(World& world, List<Row>& fresh) {
  std::vector<Draft>& drafts = world.intents.drafts;
  std::ranges::sort(fresh, [&](Row a, Row b) {
    const Draft& first = drafts[a];
    const Draft& second = drafts[b];
    if (first.holder != second.holder) return first.holder < second.holder;
    const Team team = world.units.team[first.holder];
    return std::tuple(first.effect, world.source_rank(team, first.source), a) <
           std::tuple(second.effect, world.source_rank(team, second.source), b);
  });
  for (const Row position : fresh) {
    Draft& draft = drafts[position];
    draft.uid = EffectUid{number(world.clock.last_uid[0]) + 1};
    world.clock.last_uid.set(0, draft.uid);
    if (survives(world, draft)) continue;
    log_removal(world, world.units.id[draft.holder], draft.effect, draft.uid,
                draft.removal.value_or(Removal::holder_died));
  }
  for (const auto& [event, draft] : world.intents.events_awaiting_uid)
    world.report.events[event].effect_uid = drafts[draft].uid;
  for (Overflow& overflow : world.intents.overflows) {
    const Row draft = std::exchange(overflow.draft, no_row);
    if (overflow.heal && draft != no_row) overflow.heal->effect_uid = drafts[draft].uid;
  }
}

/// The rows that new instances will have, found while the index still holds.
List<Row> find_places(const World& world, const List<Row>& fresh, const List<Row>& leaving) {
  List<Row> places(world.pool);
  Row gone = 0;
  for (const Row position : fresh) {
    const Draft& draft = world.intents.drafts[position];
    const Row before = end_of_effect(world.effects, draft.effect, world.first_held[draft.holder],
                                     world.first_held[draft.holder + 1]);
    while (gone < leaving.size() && leaving[gone] < before) ++gone;
    places.push_back(before - gone + static_cast<Row>(places.size()));
  }
  return places;
}

void write_new_instance(World& world, const Draft& draft, Row row) {
  EffectTable& effects = world.effects;
  effects.holder.set(row, world.units.id[draft.holder]);
  effects.effect.set(row, draft.effect);
  effects.uid.set(row, draft.uid);
  effects.item.set(row, draft.item);
  effects.applied_tick.set(row, world.now());
  effects.refreshed_tick.set(row, world.now());
  effects.applied_turn.set(row, world.teams.turns_ended[world.team_row(world.units.team[draft.holder])]);
  effects.weight.set(row, draft.weight);
  for (std::size_t slot = 0; slot < world.rules[draft.effect].state_slots; ++slot) {
    effects.slots[slot].set(row, world.intents.new_slots[draft.first_slot.value_or(0) + slot]);
  }
  write_changes(world, draft, row);
}

void forget_drafts(Intents& intents) {
  for (const Draft& draft : intents.drafts) {
    if (draft.row != no_row) intents.draft_of_row[draft.row] = no_row;
    intents.new_instances[draft.holder] = 0;
  }
  intents.drafts.clear();
  intents.new_slots.clear();
  intents.joinable.clear();
  intents.capped_instances.clear();
  intents.contributions.clear();
  intents.ending_drafts.clear();
  intents.events_awaiting_uid.clear();
  intents.reshape_before_wave.clear();
  // `start` at a birth, and `restack`, come too late for a wave.
  intents.next_wave.clear();
}

}  // namespace

void land_drafts(World& world) {
  List<Row> leaving(world.pool);
  List<Row> fresh = finish_drafts(world, leaving);
  drop_instances_of_the_dead(world, leaving);
  std::ranges::sort(leaving);
  give_unique_ids(world, fresh);

  const auto is_gone = [&](Row draft) { return !survives(world, world.intents.drafts[draft]); };
  std::erase_if(fresh, is_gone);
  std::erase_if(world.intents.contributions, [&](const auto& contribution) {
    return is_gone(contribution.first) || world.intents.drafts[contribution.first].uid == EffectUid::none;
  });
  land_contributions(world);
  drop_contributors(world, leaving);

  const List<Row> places = find_places(world, fresh, leaving);
  world.effects.table().replace(leaving, places, *world.executor);
  for (std::size_t i = 0; i < fresh.size(); ++i)
    write_new_instance(world, world.intents.drafts[fresh[i]], places[i]);
  if (!fresh.empty()) world.effects.table().survey();
  forget_drafts(world.intents);
}

}  // namespace phalanx::sim
