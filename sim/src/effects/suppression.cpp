
#include "effects/held.hpp"

namespace phalanx::sim {
namespace {

/// By group. Of two that are as strong, the first in held order wins.
Map<std::int32_t, Row> find_strongest(const World& world, Row unit, const Tags& immune) {
  const EffectTable& effects = world.effects;
  const auto strength = [&](Row row) {
    return std::int64_t{effects.slots[world.rules[effects.effect[row]].potencies.front().slot][row]} *
           effects.stacks[row];
  };
  const auto competes = [&](EffectId effect) {
    return world.rules[effect].hooks.has(Hook::group) && (world.rules[effect].tags & immune).none();
  };
  Map<std::int32_t, Row> strongest(world.pool);
  if (!world.rules.hooks.has(Hook::group)) return strongest;
  for_each_held(world, unit, competes, [&](Row row) {
    Row& best = strongest.try_emplace(world.rules[effects.effect[row]].group, row).first->second;
    if (strength(row) > strength(best)) best = row;
  });
  return strongest;
}

}  // namespace

Tags suppressed_tags(const World& world, Row unit) {
  Tags tags;
  if (!world.rules.hooks.has(Hook::immunity)) return tags;
  const auto note = [&](EffectId effect) {
    tags |= world.rules[effect].suppresses;
    return false;
  };
  for_each_held(world, unit, note, [](Row) {});
  return tags;
}

void update_suppression(World& world, Row unit) {
  if (!world.rules.hooks.has(Hook::immunity) && !world.rules.hooks.has(Hook::group)) return;
  const Tags tags = suppressed_tags(world, unit);
  const Map<std::int32_t, Row> strongest = find_strongest(world, unit, tags);
  EffectTable& effects = world.effects;
  for (Row row = world.first_held[unit]; row < world.first_held[unit + 1]; ++row) {
    const EffectDef& effect = world.rules[effects.effect[row]];
    const bool is_immune = (effect.tags & tags).any();
    const auto rival = strongest.find(effect.group);
    const bool suppressed = is_immune || (rival != strongest.end() && rival->second != row);
    if (suppressed == effects.has(row, InstanceFlag::suppressed)) continue;
    effects.flags.set(row, effects.flags[row] ^ bit(InstanceFlag::suppressed));
    world.log({.kind = suppressed ? EventKind::suppress : EventKind::resume,
               .target = effects.holder[row],
               .effect = effects.effect[row],
               .subject = number(suppressed && !is_immune ? Suppression::outranked : Suppression::immunity)},
              {.row = row});
  }
}

}  // namespace phalanx::sim
