#include "tick/projectiles.hpp"

#include <algorithm>
#include <array>

#include "arithmetic.hpp"
#include "runs.hpp"
#include "space/selection.hpp"

namespace phalanx::sim {
namespace {

const UnitDef& shooter_type(const World& world, UnitId source) {
  return world.rules[world.roster.type[World::roster_row(source)]];
}

void queue_shot(World& world, const Shot& shot) {
  if (shot.ability == AbilityId::none) {
    const UnitDef& type = shooter_type(world, shot.source);
    Context context(world, {shot.source, shot.source, Cause::attack});
    context.damage(shot.target, shot.amount, type.damage_type);
    for (const EffectId effect : type.on_hit) context.apply(shot.target, effect);
    return;
  }
  const AbilityDef& ability = world.rules[shot.ability];
  Context context(world, {shot.source, shot.source, Cause::ability});
  const auto affect = [&](UnitId unit) {
    for (const EffectId effect : ability.effects) context.apply(unit, effect);
  };
  if (ability.area == SelectorId::none) {
    affect(shot.target);
    return;
  }
  const Scope scope{shot.source, shot.source, {shot.target}};
  const Search search{.from = shot.point,
                      .is_area = true,
                      .body = shot.target == shot.source ? world.row_of(shot.source) : no_row};
  for (const Row unit : select_units(world, ability.area, scope, search)) affect(world.units.id[unit]);
}

/// False once it is spent.
bool fly(World& world, Row row) {
  ProjectileTable& table = world.projectiles;
  Shot shot{table.source[row],
            table.target[row],
            table.ability[row],
            {table.goal_x[row], table.goal_y[row]},
            table.amount[row]};
  const bool is_attack = shot.ability == AbilityId::none;
  if (const Row target = world.row_of(shot.target); target != no_row) {
    shot.point = world.units.position(target);
  } else if (is_attack || world.rules[shot.ability].area == SelectorId::none) {
    return false;
  }

  const std::int32_t tick_rate = world.rules.catalog.tick_rate;
  const std::int32_t age = std::max(world.now() - table.launch_tick[row], 1);
  const Fixed speed = is_attack ? shooter_type(world, shot.source).projectile_speed
                                : world.rules[shot.ability].projectile_speed;
  const std::int64_t step = rate_share(speed, Duration::ticks(1), age, tick_rate).raw;
  const Point from{table.x[row], table.y[row]};
  const std::int64_t apart_squared = distance_squared(from, shot.point);
  if (apart_squared <= step * step) {
    deliver_shot(world, shot);
    return false;
  }
  const std::int64_t apart = square_root(apart_squared);
  const Point to =
      within_field(from.x.raw + divide_nearest((shot.point.x.wide() - from.x.raw) * step, apart),
                   from.y.raw + divide_nearest((shot.point.y.wide() - from.y.raw) * step, apart));
  table.x.set(row, to.x);
  table.y.set(row, to.y);
  table.goal_x.set(row, shot.point.x);
  table.goal_y.set(row, shot.point.y);
  return age < limits::max_flight_seconds * tick_rate;
}

}  // namespace

void deliver_shot(World& world, const Shot& shot) {
  Intents& intents = world.intents;
  const std::size_t queued = intents.next_wave.size();
  queue_shot(world, shot);
  for (Action& action : std::span(intents.next_wave).subspan(queued))
    action.blow = static_cast<std::int32_t>(intents.missed.size());
  intents.missed.push_back(0);
}

void shoot(World& world, const Shot& shot, Fixed speed) {
  if (speed == Fixed{}) {
    deliver_shot(world, shot);
  } else if (world.spend(work_cost::action)) {
    world.intents.shots.push_back(shot);
  }
}

void fly_projectiles(World& world) {
  for (Row row = 0; row < world.projectiles.rows(); ++row) {
    if (!fly(world, row)) world.intents.spent_projectiles.push_back(row);
  }
}

void land_projectiles(World& world) {
  Intents& intents = world.intents;
  ProjectileTable& table = world.projectiles;
  if (!intents.spent_projectiles.empty()) table.table().erase(intents.spent_projectiles);
  sort_stably_by(world.pool, intents.shots, &Shot::source);
  // An earlier round of this tick may have launched some from the same sources.
  List<Row> rows(world.pool);
  for (const Shot& shot : intents.shots) {
    const Row after = table.table().find_rows(std::array{world.now().count, number(shot.source)}).second;
    rows.push_back(after + static_cast<Row>(rows.size()));
  }
  table.table().insert(rows);
  for (std::size_t i = 0; i < intents.shots.size(); ++i) {
    const Shot& shot = intents.shots[i];
    const Row row = rows[i];
    const bool follows =
        row > 0 && table.launch_tick[row - 1] == world.now() && table.source[row - 1] == shot.source;
    const std::int32_t order = follows ? table.order[row - 1] + 1 : 0;
    const Point from = intents.destinations[world.row_of(shot.source)];
    table.launch_tick.set(row, world.now());
    table.source.set(row, shot.source);
    table.order.set(row, order);
    table.target.set(row, shot.target);
    table.ability.set(row, shot.ability);
    table.amount.set(row, shot.amount);
    table.x.set(row, from.x);
    table.y.set(row, from.y);
    table.goal_x.set(row, shot.point.x);
    table.goal_y.set(row, shot.point.y);
  }
}

}  // namespace phalanx::sim
