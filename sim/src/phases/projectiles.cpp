#include "phases/projectiles.hpp"

#include <algorithm>
#include <array>

#include "effects/selection.hpp"
#include "map/sight.hpp"
#include "numbers/runs.hpp"
#include "space/distance.hpp"
#include "space/walking.hpp"

namespace phalanx::sim {
namespace {

const UnitDef& shooter_type(const World& world, UnitId source) {
  return world.rules[world.roster.type[World::roster_row(source)]];
}

void queue_shot(Combat& combat, const Shot& shot) {
  if (shot.ability == AbilityId::none) {
    const UnitDef& type = shooter_type(combat, shot.source);
    Context context(combat, {shot.source, shot.source, Cause::attack});
    context.damage(shot.target, shot.amount, type.damage_type);
    for (const EffectId effect : type.on_hit) context.apply(shot.target, effect);
    return;
  }
  const AbilityDef& ability = combat.rules[shot.ability];
  Context context(combat, {shot.source, shot.source, Cause::ability});
  const auto affect = [&](UnitId unit) {
    for (const EffectId effect : ability.effects) context.apply(unit, effect);
  };
  if (ability.area == SelectorId::none) {
    affect(shot.target);
    return;
  }
  const FormulaScope scope{shot.source, shot.source, {shot.target}};
  const SearchOptions search{.from = shot.point,
                             .is_area = true,
                             .body = shot.target == shot.source ? combat.row_of(shot.source) : no_row};
  for (const Row unit : select_units(combat, ability.area, scope, search)) affect(combat.units.id[unit]);
}

/// False once it is spent.
bool fly(Combat& combat, Row row) {
  ProjectileTable& table = combat.projectiles;
  Shot shot{table.source[row],
            table.target[row],
            table.ability[row],
            {table.goal_x[row], table.goal_y[row]},
            table.amount[row]};
  const bool is_attack = shot.ability == AbilityId::none;
  if (const Row target = combat.row_of(shot.target); target != no_row) {
    shot.point = combat.units.position(target);
  } else if (is_attack || combat.rules[shot.ability].area == SelectorId::none) {
    return false;
  }

  const std::int32_t tick_rate = combat.rules.catalog.tick_rate;
  const std::int32_t age = std::max(combat.now() - table.launch_tick[row], 1);
  const Fixed speed = is_attack ? shooter_type(combat, shot.source).projectile_speed
                                : combat.rules[shot.ability].projectile_speed;
  const std::int64_t step = rate_share(speed, Duration::ticks(1), age, tick_rate).raw;
  const Point from{table.x[row], table.y[row]};
  const std::optional<Point> to = fly_toward(from, shot.point, step);
  if (combat.board && !is_flight_clear(*combat.board, from, to.value_or(shot.point), shot.point)) {
    // One with an area bursts where it is stopped.
    shot.point = aimed_place(combat, combat.team_of(shot.source), from);
    if (!is_attack && combat.rules[shot.ability].area != SelectorId::none) deliver_shot(combat, shot);
    return false;
  }
  if (!to) {
    deliver_shot(combat, shot);
    return false;
  }
  table.x.set(row, to->x);
  table.y.set(row, to->y);
  table.goal_x.set(row, shot.point.x);
  table.goal_y.set(row, shot.point.y);
  return age < limits::max_flight_seconds * tick_rate;
}

}  // namespace

void deliver_shot(Combat& combat, const Shot& shot) {
  const std::size_t queued = combat.waves.next.size();
  queue_shot(combat, shot);
  for (Action& action : std::span(combat.waves.next).subspan(queued))
    action.blow = static_cast<std::int32_t>(combat.waves.missed.size());
  combat.waves.missed.push_back(0);
}

void shoot(Combat& combat, ProjectileChanges& projectile_changes, const Shot& shot, Fixed speed) {
  if (speed == Fixed{}) {
    deliver_shot(combat, shot);
  } else if (combat.spend(work_cost::action)) {
    projectile_changes.shots.push_back(shot);
  }
}

void fly_projectiles(Combat& combat, ProjectileChanges& projectile_changes) {
  for (Row row = 0; row < combat.projectiles.rows(); ++row) {
    if (!fly(combat, row)) projectile_changes.spent.push_back(row);
  }
}

void commit_projectiles(World& world, const Moves& moves, ProjectileChanges& projectile_changes) {
  ProjectileTable& table = world.projectiles;
  if (!projectile_changes.spent.empty()) table.table().erase(projectile_changes.spent);
  sort_stably_by(world.pool, projectile_changes.shots, &Shot::source);
  // An earlier round of this tick may have launched some from the same sources.
  List<Row> rows(world.pool);
  for (const Shot& shot : projectile_changes.shots) {
    const Row after = table.table().find_rows(std::array{world.now().count, number(shot.source)}).second;
    rows.push_back(after + static_cast<Row>(rows.size()));
  }
  table.table().insert(rows);
  for (std::size_t i = 0; i < projectile_changes.shots.size(); ++i) {
    const Shot& shot = projectile_changes.shots[i];
    const Row row = rows[i];
    const bool follows =
        row > 0 && table.launch_tick[row - 1] == world.now() && table.source[row - 1] == shot.source;
    const std::int32_t order = follows ? table.order[row - 1] + 1 : 0;
    const Point from = moves[world.row_of(shot.source)];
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
