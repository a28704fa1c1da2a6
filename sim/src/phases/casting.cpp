#include "effects/drafts.hpp"
#include "effects/selection.hpp"
#include "effects/waves.hpp"
#include "phases/abilities.hpp"
#include "phases/projectiles.hpp"
#include "space/distance.hpp"
#include "space/walking.hpp"

namespace phalanx::sim {
namespace {

UnitId aimed_unit(const World& world, Aim aim) {
  return aim.unit != no_row ? world.units.id[aim.unit] : UnitId::none;
}

void log_cast(World& world, EventKind kind, Row caster, AbilityId ability, Aim aim) {
  world.log({.kind = kind,
             .cause = Cause::ability,
             .source = world.units.id[caster],
             .target = aimed_unit(world, aim),
             .subject = number(ability)});
}

void note_cast(World& world, Row caster, AbilityId ability, Aim aim, std::int32_t ends_at) {
  CastTable& casts = world.casts;
  casts.ability.set(caster, ability);
  casts.target.set(caster, aimed_unit(world, aim));
  casts.x.set(caster, aim.point.x);
  casts.y.set(caster, aim.point.y);
  casts.ends_at.set(caster, ends_at);
}

void release_cast(Combat& combat, ProjectileChanges& projectile_changes, Row caster, AbilityId id, Aim aim) {
  const AbilityDef& ability = combat.rules[id];
  const UnitId source = combat.units.id[caster];
  log_cast(combat, EventKind::cast, caster, id, aim);
  raise(combat, {caster, {Signal::cast, Cause::ability, aimed_unit(combat, aim)}});
  const auto shoot_at = [&](Aim each) {
    shoot(combat, projectile_changes,
          {source, aimed_unit(combat, each), id, combat.units.position(each.unit)}, ability.projectile_speed);
  };
  if (aim.unit == no_row) {
    shoot(combat, projectile_changes, {source, UnitId::none, id, aim.point}, ability.projectile_speed);
  } else if (ability.target == SelectorId::none || ability.target == SelectorId::nearest_ally ||
             ability.target == SelectorId::nearest_enemy) {
    shoot_at(aim);
  } else {
    SearchOptions search = search_for_cast(combat, caster, ability);
    search.first = aim.unit;
    for (const Row unit : select_units(combat, ability.target, {source, source}, search)) shoot_at({unit});
  }
}

}  // namespace

SearchOptions search_for_cast(const World& world, Row caster, const AbilityDef& ability) {
  return {
      .reach = ability.range ? std::optional(range_on_the_move(world, caster, *ability.range)) : std::nullopt,
      .aims = true,
      .body = caster,
      .obstacles = obstacles_to_aim(world, ability.projectile_speed)};
}

void begin_cast(Combat& combat, Intents& intents, Row caster, AbilityId ability, Aim aim) {
  const Duration time = combat.rules[ability].cast_time;
  if (!time.is_counted()) {
    release_cast(combat, intents.projectile_changes, caster, ability, aim);
    return;
  }
  log_cast(combat, EventKind::cast_start, caster, ability, aim);
  note_cast(combat, caster, ability, aim, end_of(combat, time, caster));
  intents.modes.bits[caster] |= bit(SteeringMode::casting);
}

void interrupt_cast(World& world, SteeringModes& modes, Row caster, Interruption why) {
  if (!is_casting(world, caster)) return;
  world.log({.kind = EventKind::interrupt,
             .target = world.units.id[caster],
             .subject = number(world.casts.ability[caster]),
             .amount = Fixed::whole(number(why))});
  note_cast(world, caster, AbilityId::none, {}, 0);
  modes.bits[caster] &= ~bit(SteeringMode::casting);
}

void advance_casts(Combat& combat, Intents& intents) {
  const UnitTable& units = combat.units;
  const CastTable& casts = combat.casts;
  for (Row caster = 0; caster < casts.rows(); ++caster) {
    const AbilityId ability = casts.ability[caster];
    if (ability == AbilityId::none) continue;
    const Aim aim{combat.row_of(casts.target[caster]), {casts.x[caster], casts.y[caster]}};
    const bool is_hidden = aim.unit != no_row && units.team[aim.unit] != units.team[caster] &&
                           units.is_blocked(aim.unit, Control::targeting);
    if (units.is_blocked(caster, Control::act) || units.is_blocked(caster, Control::cast)) {
      interrupt_cast(combat, intents.modes, caster, Interruption::control);
    } else if (is_hidden || (aim.unit == no_row && casts.target[caster] != UnitId::none)) {
      interrupt_cast(combat, intents.modes, caster, Interruption::target_lost);
    } else {
      intents.modes.bits[caster] |= bit(SteeringMode::casting);
      if (casts.ends_at[caster] > combat.clock_for(combat.rules[ability].cast_time, caster)) continue;
      note_cast(combat, caster, AbilityId::none, {}, 0);
      release_cast(combat, intents.projectile_changes, caster, ability, aim);
    }
  }
}

}  // namespace phalanx::sim
