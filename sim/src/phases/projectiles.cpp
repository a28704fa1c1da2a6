#include "phases/projectiles.hpp"

#include "components/script.hpp"
#include "effects/departed.hpp"
#include "effects/selection.hpp"
#include "map/sight.hpp"
#include "numbers/runs.hpp"
#include "phases/abilities.hpp"
#include "space/distance.hpp"
#include "space/walking.hpp"
#include "tables/keyed_rows.hpp"

namespace phalanx::sim {
namespace {

void queue_shot(Combat& combat, const Shot& shot) {
  if (shot.ability == AbilityId::none) {
    const UnitDef& type = combat.rules[shot.source_type];
    Context context(combat, {shot.source, shot.source, Cause::attack});
    context.damage(shot.target, shot.amount, type.damage_type);
    for (const EffectId effect : type.on_hit) context.apply(shot.target, effect);
    return;
  }
  const AbilityDef& ability = combat.rules[shot.ability];
  Instance cast(combat,
                {.holder = shot.source,
                 .credited = shot.source,
                 .cause = Cause::ability,
                 .stacks = 1,
                 .spot = combat.waves.add_spot(shot.point)},
                shot.source);
  const auto affect = [&](UnitId unit) {
    for (const EffectId effect : ability.effects) cast.apply(unit, effect);
  };
  if (ability.area == SelectorId::none) {
    affect(shot.target);
  } else {
    const FormulaScope scope{shot.source, shot.source, {shot.target}};
    const SearchOptions search{.from = shot.point,
                               .is_area = true,
                               .body = shot.target == shot.source ? combat.row_of(shot.source) : no_row};
    const List<Row> inside = select_units(combat, ability.area, scope, search);
    for (const Row unit : inside) affect(combat.units.id[unit]);
    // An area passes over props, but not over the one that it was cast on.
    const Row target = combat.row_of(shot.target);
    if (target != no_row && combat.units.has(target, UnitFlag::prop) &&
        std::ranges::count(inside, target) == 0 &&
        could_select(combat, ability.area, scope, {.from = shot.point, .is_area = true, .is_named = true},
                     target))
      affect(shot.target);
  }
  if (ability.actions) ability.actions->run(cast, {.other = shot.target, .it = shot.target, .nth = shot.nth});
}

std::array<Cell, 3> projectile_key(const ProjectileTable& table, Row row) {
  return {table.launch_tick[row].count, number(table.source[row]), table.order[row]};
}

/// One projectile's step.
class Flight {
 public:
  Flight(Combat& combat, ProjectileChanges& changes, Row row)
      : combat_(&combat),
        changes_(&changes),
        table_(&combat.projectiles),
        row_(row),
        shot_{table_->source[row],  table_->target[row],
              table_->ability[row], {table_->goal_x[row], table_->goal_y[row]},
              table_->amount[row],  table_->source_type[row]},
        ability_(shot_.ability != AbilityId::none ? &combat.rules[shot_.ability] : nullptr),
        from_{table_->x[row], table_->y[row]},
        age_(std::max(combat.now() - table_->launch_tick[row], 1)) {}

  /// False once it is spent.
  bool fly() {
    if (const Row target = combat_->row_of(shot_.target); target != no_row) {
      shot_.point = combat_->units.position(target);
    } else if (!needs_no_target()) {
      return false;
    } else if (combat_->rules.keeps_corpses && !aims_at_the_dead(combat_->rules, *ability_)) {
      // It must not go after its target again if that rises.
      table_->target.set(row_, UnitId::none);
    }
    const std::int32_t tick_rate = combat_->rules.catalog.tick_rate;
    const Fixed speed =
        ability_ != nullptr ? ability_->projectile_speed : combat_->rules[shot_.source_type].projectile_speed;
    const std::optional<Point> to =
        fly_toward(from_, shot_.point, rate_share(speed, Duration::ticks(1), age_, tick_rate).raw);
    const bool is_straight = ability_ != nullptr && ability_->flies_straight;
    if (is_straight && is_stopped_by_a_body(to.value_or(shot_.point))) return false;
    const bool bursts = is_straight ? ability_->area != SelectorId::none : needs_no_target();
    if (!is_clear(to.value_or(shot_.point))) {
      shot_.point = aimed_place(*combat_, combat_->team_of(shot_.source), from_);
      if (bursts && !aims_at_the_dead(combat_->rules, *ability_)) deliver_shot(*combat_, shot_);
      return false;
    }
    if (!to) {
      if (bursts || !is_straight) deliver_shot(*combat_, shot_);
      return false;
    }
    table_->x.set(row_, to->x);
    table_->y.set(row_, to->y);
    table_->goal_x.set(row_, shot_.point.x);
    table_->goal_y.set(row_, shot_.point.y);
    return age_ < limits::max_flight_seconds * tick_rate;
  }

 private:
  [[nodiscard]] bool needs_no_target() const {
    return ability_ != nullptr && (ability_->area != SelectorId::none || ability_->aims_at_point ||
                                   aims_at_the_dead(combat_->rules, *ability_));
  }

  /// It may leave the cell that it was fired in and, if it homes, enter its target's.
  [[nodiscard]] bool is_clear(Point to) const {
    if (!combat_->board) return true;
    if (ability_ == nullptr || !ability_->flies_straight)
      return is_flight_clear(*combat_->board, from_, to, shot_.point, std::array{from_, shot_.point});
    return is_flight_clear(*combat_->board, from_, to, shot_.point,
                           std::array{last_position(*combat_, shot_.source).value_or(from_)});
  }

  /// The units that this step grazes and that it has not hit before, in the order in which it meets them.
  [[nodiscard]] List<Row> bodies_on_the_way(Point to) const {
    const UnitTable& units = combat_->units;
    const Heading heading = Heading::between(from_, shot_.point);
    const Fixed half_width{ability_->width.raw / 2};
    const Fixed margin = Fixed::thousandths(heading.ahead(from_, to)) + half_width + touch_tolerance;
    List<Row> met =
        combat_->space.finder_for(*combat_, false)
            .bodies_within(*combat_, combat_->allegiance_of(shot_.source), from_, margin, Side::all);
    combat_->spend(work_cost::candidate * (1 + std::ssize(met)));
    const std::array key = projectile_key(*table_, row_);
    std::erase_if(met, [&](Row unit) {
      const Point at = units.position(unit);
      const std::int64_t ahead = heading.ahead(from_, at);
      const auto [first, last] =
          combat_->pierced.table().find_rows(std::array{key[0], key[1], key[2], number(units.id[unit])});
      const bool is_behind_its_start =
          heading.ahead(shot_.point, at) < -(ability_->range.value_or(Fixed{}) + touch_tolerance).raw;
      return units.id[unit] == shot_.source || first != last || is_behind_its_start ||
             !is_grazed(from_, to, at, half_width + units.value(AttributeId::radius)[unit]) ||
             !is_clear(heading.moved(from_, std::max<std::int64_t>(ahead, 0))) ||
             !could_select(*combat_, ability_->target, {shot_.source, shot_.source},
                           {.anywhere = true, .is_sweep = true}, unit);
    });
    sort_stably_by(combat_->pool, met, [&](Row unit) { return heading.ahead(from_, units.position(unit)); });
    return met;
  }

  bool is_stopped_by_a_body(Point to) {
    const auto [first, last] = combat_->pierced.table().find_rows(projectile_key(*table_, row_));
    auto hits = static_cast<std::int32_t>(last - first);
    for (const Row unit : bodies_on_the_way(to)) {
      deliver_shot(*combat_, {.source = shot_.source,
                              .target = combat_->units.id[unit],
                              .ability = shot_.ability,
                              .point = combat_->units.position(unit),
                              .nth = ++hits});
      if (hits > ability_->pierces) return true;
      changes_->pierced.emplace_back(row_, combat_->units.id[unit]);
    }
    return false;
  }

  Combat* combat_;
  ProjectileChanges* changes_;
  ProjectileTable* table_;
  Row row_;
  Shot shot_;
  /// Null for an attack.
  const AbilityDef* ability_;
  Point from_;
  std::int32_t age_;
};

/// Call it while the spent projectiles still have their rows.
void commit_pierced(World& world, ProjectileChanges& changes) {
  Table& table = world.pierced.table();
  if (table.rows() == 0 && changes.pierced.empty()) return;
  List<Row> leaving(world.pool);
  for (const Row spent : changes.spent) {
    for (auto [row, end] = table.find_rows(projectile_key(world.projectiles, spent)); row < end; ++row)
      leaving.push_back(row);
  }
  table.erase(leaving);
  std::ranges::sort(changes.pierced);
  List<std::array<Cell, 4>> keys(world.pool);
  for (const auto& [projectile, unit] : changes.pierced) {
    const auto [tick, source, order] = projectile_key(world.projectiles, projectile);
    if (!std::ranges::binary_search(changes.spent, projectile))
      keys.push_back({tick, source, order, number(unit)});
  }
  insert_keys(world.pool, table, keys);
}

}  // namespace

void deliver_shot(Combat& combat, const Shot& shot) {
  const std::size_t queued = combat.waves.next.size();
  queue_shot(combat, shot);
  for (Action& action : std::span(combat.waves.next).subspan(queued)) {
    action.blow = static_cast<std::int32_t>(combat.waves.missed.size());
    const Team struck = combat.units.allegiance[action.target];
    if (combat.has_fog() && struck != combat.allegiance_of(shot.source))
      combat.waves.reveals.emplace_back(struck, shot.source);
  }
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
    if (!Flight(combat, projectile_changes, row).fly()) projectile_changes.spent.push_back(row);
  }
}

void commit_projectiles(World& world, const Moves& moves, ProjectileChanges& projectile_changes) {
  ProjectileTable& table = world.projectiles;
  commit_pierced(world, projectile_changes);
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
    const bool is_straight = shot.ability != AbilityId::none && world.rules[shot.ability].flies_straight;
    const Point goal = is_straight ? end_of_flight(world, world.team_of(shot.source), from, shot.point,
                                                   world.rules[shot.ability].range.value_or(Fixed{}))
                                   : shot.point;
    table.launch_tick.set(row, world.now());
    table.source_type.set(row, world.units.type[world.row_of(shot.source)]);
    table.source.set(row, shot.source);
    table.order.set(row, order);
    table.target.set(row, shot.target);
    table.ability.set(row, shot.ability);
    table.amount.set(row, shot.amount);
    table.x.set(row, from.x);
    table.y.set(row, from.y);
    table.goal_x.set(row, goal.x);
    table.goal_y.set(row, goal.y);
  }
}

}  // namespace phalanx::sim
