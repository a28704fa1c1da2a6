#include "effects/drafts.hpp"

#include "arithmetic.hpp"
#include "effects/held.hpp"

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
  const auto dispellable = [&](EffectId effect) {
    return world.rules[effect].dispellable && (world.rules[effect].tags & *action.tags).any();
  };
  std::int32_t left = action.count;
  for_each_held(world, action.target, dispellable, [&](Row row) {
    if (left == 0 || world.effects.has(row, InstanceFlag::passive) || world.effects.item[row] != ItemId::none)
      return;
    Draft& draft = world.intents.drafts[draft_for(world, row)];
    if (draft.removal) return;
    draft.removal = Removal::dispelled;
    --left;
  });
}

void remove_stacks(World& world, const Action& action) {
  const InstanceRef instance = action.by.instance;
  Draft& draft =
      world.intents.drafts[instance.draft != no_row ? instance.draft : draft_for(world, instance.row)];
  draft.stacks = std::max(0, draft.stacks - action.count);
  world.log({.kind = EventKind::lose_stacks,
             .cause = action.by.cause,
             .target = action.by.holder,
             .effect = draft.effect,
             .amount = Fixed::whole(draft.stacks)},
            instance);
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
