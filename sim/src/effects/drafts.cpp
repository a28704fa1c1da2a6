#include "effects/drafts.hpp"

#include "arithmetic.hpp"
#include "effects/held.hpp"
#include "state/departed.hpp"

namespace phalanx::sim {

Row draft_for(World& world, Row row) {
  Intents& intents = world.intents;
  if (intents.draft_of_row[row] == no_row) {
    const EffectTable& effects = world.effects;
    intents.draft_of_row[row] = static_cast<Row>(intents.drafts.size());
    intents.drafts.push_back({
        .holder = world.row_of(effects.holder[row]),
        .effect = effects.effect[row],
        .row = row,
        .source = effects.source[row],
        .item = effects.item[row],
        .stacks = effects.stacks[row],
        .flags = effects.flags[row],
        .uid = effects.uid[row],
    });
  }
  return intents.draft_of_row[row];
}

Instance drafted_instance(World& world, Row draft, UnitId source, Cause cause, std::int32_t root) {
  const Draft& drafted = world.intents.drafts[draft];
  return {world,
          {world.units.id[drafted.holder], source, cause, root, drafted.effect, {drafted.row, draft}},
          source};
}

void dispel_effects(World& world, const Action& action) {
  std::int32_t left = action.count;
  for_each_dispellable(world, action.target, *action.tags, [&](Row row) {
    if (left == 0) return;
    Draft& draft = world.intents.drafts[draft_for(world, row)];
    if (draft.removal) return;
    draft.removal = Removal::dispelled;
    draft.remover = action.by.credited;
    --left;
  });
}

std::int32_t take_stacks(World& world, Row position, std::int32_t count, const Agency& by) {
  Draft& draft = world.intents.drafts[position];
  const std::int32_t taken = std::min(count, draft.stacks);
  draft.stacks -= taken;
  if (taken > 0 && !draft.removal) draft.remover = by.credited;
  world.log({.kind = EventKind::lose_stacks,
             .cause = by.cause,
             .target = world.units.id[draft.holder],
             .effect = draft.effect,
             .amount = Fixed::whole(draft.stacks)},
            {draft.row, position});
  return taken;
}

void remove_stacks(World& world, const Action& action) {
  const EffectId named{action.subject};
  if (named == EffectId::none) {
    const InstanceRef own = action.by.instance;
    take_stacks(world, own.draft != no_row ? own.draft : draft_for(world, own.row), action.count, action.by);
    return;
  }
  std::int32_t left = action.count;
  for_each_held(
      world, action.target, [&](EffectId effect) { return effect == named; },
      [&](Row row) {
        if (left > 0) left -= take_stacks(world, draft_for(world, row), left, action.by);
      });
}

Duration duration_for(const World& world, EffectId id, UnitId source, Row holder, Fixed scale) {
  const EffectDef& effect = world.rules[id];
  if (!effect.duration_scales) return effect.duration;
  const UnitTable& units = world.units;
  const Fixed dealt =
      last_position(world, source) ? value_of(world, source, AttributeId::duration_dealt) : Fixed::whole(1);
  return scaled(effect.duration, dealt, units.value(AttributeId::duration_taken)[holder] * scale);
}

void end_at_settle(World& world, Row row) {
  const Row draft = draft_for(world, row);
  if (!std::exchange(world.intents.drafts[draft].ending, true)) world.intents.ending_drafts.push_back(draft);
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
