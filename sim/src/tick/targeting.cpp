#include "tick/targeting.hpp"

#include "effects/held.hpp"
#include "space/selection.hpp"

namespace phalanx::sim {
namespace {

Row selected_target(World& world, Row unit, const UnitDef& type) {
  const UnitTable& units = world.units;
  const Scope scope{units.id[unit], units.id[unit]};
  Search search{.aims = true};
  if (!world.rules[type.target].within) search.reach = units.value(AttributeId::vision)[unit];
  if (units.order[unit] == Order::hold) {
    const Fixed range = units.value(AttributeId::range)[unit];
    search.reach = std::min(range, search.reach.value_or(range));
  }
  const Row kept = world.row_of(units.target[unit]);
  const bool thinks_again = type.retarget_ticks > 0 && world.now().count % type.retarget_ticks == 0;
  if (kept != no_row && !thinks_again && could_select(world, type.target, scope, search, kept)) return kept;
  const List<Row> found = select_units(world, type.target, scope, search);
  return found.empty() ? no_row : found.front();
}

}  // namespace

Row forced_target(World& world, Row unit) {
  if (!world.rules.hooks.has(Hook::compel)) return no_row;
  Row forced = no_row;
  Tick latest{-1};
  const auto compels = [&](EffectId effect) { return world.rules[effect].hooks.has(Hook::compel); };
  for_each_in_force(world, unit, compels, [&](Row row) {
    const Row source = world.row_of(world.effects.source[row]);
    if (source == no_row || world.units.team[source] == world.units.team[unit] ||
        world.units.is_blocked(source, Control::targeting) || world.effects.refreshed_tick[row] <= latest)
      return;
    forced = source;
    latest = world.effects.refreshed_tick[row];
  });
  return forced;
}

void choose_special_targets(World& world) {
  if (!world.rules.hooks.has(Hook::compel) && !world.rules.selects_targets) return;
  UnitTable& units = world.units;
  for (Row unit = 0; unit < units.rows(); ++unit) {
    Row target = forced_target(world, unit);
    const UnitDef& type = world.rules[units.type[unit]];
    if (target == no_row) {
      const Order order = units.order[unit];
      const Row ordered = order == Order::attack ? world.row_of(units.target[unit]) : no_row;
      const bool obeys =
          order == Order::move || (ordered != no_row && !units.is_blocked(ordered, Control::targeting));
      if (obeys || type.target == SelectorId::none) continue;
      target = selected_target(world, unit, type);
    } else {
      world.intents.conduct[unit] |= bit(Conduct::forced);
    }
    if (units.order[unit] == Order::attack) units.order.set(unit, Order::none);
    units.target.set(unit, target != no_row ? units.id[target] : UnitId::none);
    world.intents.conduct[unit] |= bit(Conduct::aimed);
  }
}

}  // namespace phalanx::sim
