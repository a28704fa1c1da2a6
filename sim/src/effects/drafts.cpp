#include "effects/drafts.hpp"

#include "effects/departed.hpp"
#include "effects/held.hpp"
#include "effects/waves.hpp"
#include "numbers/arithmetic.hpp"

namespace phalanx::sim {

Row draft_for(Combat& combat, Row row) {
  if (combat.drafts.of_row[row] == no_row) {
    const EffectTable& effects = combat.effects;
    combat.drafts.of_row[row] = static_cast<Row>(combat.drafts.all.size());
    combat.drafts.all.push_back({
        .holder = combat.row_of(effects.holder[row]),
        .effect = effects.effect[row],
        .row = row,
        .source = effects.source[row],
        .item = effects.item[row],
        .stacks = effects.stacks[row],
        .flags = effects.flags[row],
        .uid = effects.uid[row],
    });
  }
  return combat.drafts.of_row[row];
}

Instance drafted_instance(Combat& combat, Row draft, UnitId source, Cause cause, std::int32_t root) {
  const InstanceDraft& drafted = combat.drafts.all[draft];
  return {combat,
          {combat.units.id[drafted.holder], source, cause, root, drafted.effect, {drafted.row, draft}},
          source};
}

void dispel_effects(Combat& combat, const Action& action) {
  std::int32_t left = action.count;
  for_each_dispellable(combat, action.target, *action.tags, [&](Row row) {
    if (left == 0) return;
    InstanceDraft& draft = combat.drafts.all[draft_for(combat, row)];
    if (draft.removal) return;
    draft.removal = Removal::dispelled;
    draft.remover = action.by.credited;
    --left;
  });
}

void copy_instances(Combat& combat, const Action& action) {
  const EffectTable& effects = combat.effects;
  const bool takes = combat.waves.details_of(action).takes_original;
  const Row recipient = combat.row_of(action.anchor);
  std::int32_t left = action.count;
  for_each_dispellable(combat, action.target, *action.tags, [&](Row row) {
    const EffectId effect = effects.effect[row];
    if (left == 0 || effects.ends_at[row] <= combat.clock_for(combat.rules[effect].duration, action.target))
      return;
    if (takes) {
      InstanceDraft& draft = combat.drafts.all[draft_for(combat, row)];
      if (draft.removal) return;
      draft.removal = Removal::dispelled;
      draft.remover = action.by.credited;
    }
    --left;
    combat.log({EventKind::copy, action.by.cause, effects.holder[row], action.anchor, effect,
                effects.uid[row], takes ? 1 : 0});
    Attribution by = action.by;
    by.root = action.root;
    queue(combat, {.kind = Action::Kind::apply,
                   .target = recipient,
                   .subject = number(effect),
                   .count = effects.stacks[row],
                   .by = by,
                   .details = combat.waves.add_details({.original = row})});
  });
}

std::int32_t take_stacks(Combat& combat, Row position, std::int32_t count, const Attribution& by) {
  InstanceDraft& draft = combat.drafts.all[position];
  const std::int32_t taken = std::min(count, draft.stacks);
  draft.stacks -= taken;
  if (taken > 0 && !draft.removal) draft.remover = by.credited;
  combat.log({.kind = EventKind::lose_stacks,
              .cause = by.cause,
              .target = combat.units.id[draft.holder],
              .effect = draft.effect,
              .amount = Fixed::whole(draft.stacks)},
             {draft.row, position});
  return taken;
}

void remove_stacks(Combat& combat, const Action& action) {
  const EffectId named{action.subject};
  if (named == EffectId::none) {
    const InstanceRef own = action.by.instance;
    take_stacks(combat, own.draft != no_row ? own.draft : draft_for(combat, own.row), action.count,
                action.by);
    return;
  }
  std::int32_t left = action.count;
  for_each_held(
      combat, action.target, [&](EffectId effect) { return effect == named; },
      [&](Row row) {
        if (left > 0) left -= take_stacks(combat, draft_for(combat, row), left, action.by);
      });
}

Duration duration_for(const Combat& combat, EffectId id, UnitId source, Row holder, Fixed scale) {
  const EffectDef& effect = combat.rules[id];
  if (!effect.duration_scales) return effect.duration;
  const UnitTable& units = combat.units;
  const Fixed dealt =
      last_position(combat, source) ? value_of(combat, source, AttributeId::duration_dealt) : Fixed::whole(1);
  return scaled(effect.duration, dealt, units.value(AttributeId::duration_taken)[holder] * scale);
}

void end_at_settle(Combat& combat, Row row) {
  const Row draft = draft_for(combat, row);
  if (!std::exchange(combat.drafts.all[draft].ending, true)) combat.drafts.ending.push_back(draft);
}

Duration scaled(Duration duration, Fixed scale, Fixed second_scale) {
  if (duration.unit != Duration::Unit::ticks) return duration;
  constexpr std::int64_t half = std::int64_t{Fixed::scale} * Fixed::scale / 2;
  const std::int64_t halves = multiply_divide(duration.count, scale.wide() * second_scale.wide(), half);
  return Duration::ticks(
      static_cast<std::int32_t>(std::clamp<std::int64_t>(divide_up(halves, 2), 1, limits::max_ticks)));
}

std::int32_t end_of(const World& world, Duration duration, Row unit) {
  if (duration.unit == Duration::Unit::permanent) return Tick::never().count;
  return world.clock_for(duration, unit) + duration.count;
}

}  // namespace phalanx::sim
