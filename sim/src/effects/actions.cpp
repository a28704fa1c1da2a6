#include "effects/departed.hpp"
#include "effects/waves.hpp"
#include "numbers/arithmetic.hpp"
#include "phalanx/sim/context.hpp"
#include "space/terrain.hpp"

namespace phalanx::sim {

// The actions of a Context.

void Context::damage(UnitId to, Fixed amount, DamageTypeId type) {
  queue(*combat_, {.kind = Action::Kind::damage,
                   .target = combat_->row_of(to),
                   .subject = number(type),
                   .amount = amount,
                   .by = attribution_});
}

void Context::heal(UnitId to, Fixed amount) {
  queue(*combat_,
        {.kind = Action::Kind::heal, .target = combat_->row_of(to), .amount = amount, .by = attribution_});
}

void Context::add(UnitId to, AttributeId attribute, Fixed amount) {
  queue(*combat_, {.kind = Action::Kind::add,
                   .target = combat_->row_of(to),
                   .subject = number(attribute),
                   .amount = amount,
                   .by = attribution_});
}

void Context::apply(UnitId to, EffectId effect, std::int32_t stacks, Fixed duration_scale) {
  if (stacks < 1 || duration_scale <= Fixed{}) return;
  queue(*combat_, {.kind = Action::Kind::apply,
                   .target = combat_->row_of(to),
                   .subject = number(effect),
                   .count = stacks,
                   .by = attribution_,
                   .details = duration_scale != Fixed::whole(1)
                                  ? combat_->waves.add_details({.duration_scale = duration_scale})
                                  : 0});
}

void Context::copy(UnitId to, UnitId from, const Tags& tags, std::int32_t count, bool takes) {
  if (to == from || combat_->row_of(to) == no_row) return;
  // It goes to the unit that has the instances, so that those who take from one unit do so in source order.
  queue(*combat_, {.kind = Action::Kind::copy,
                   .target = combat_->row_of(from),
                   .count = std::max(count, 0),
                   .anchor = to,
                   .tags = &tags,
                   .by = attribution_,
                   .details = combat_->waves.add_details({.takes_original = takes})});
}

void Context::remove_stacks_of(UnitId from, EffectId effect, std::int32_t count) {
  queue(*combat_, {.kind = Action::Kind::remove_stacks,
                   .target = combat_->row_of(from),
                   .subject = number(effect),
                   .count = std::max(count, 0),
                   .by = attribution_});
}

void Context::move(UnitId unit, Way way, UnitId anchor, Fixed distance) {
  queue(*combat_, {.kind = Action::Kind::move,
                   .target = combat_->row_of(unit),
                   .subject = number(way),
                   .amount = distance,
                   .anchor = anchor,
                   .by = attribution_});
}

void Context::move(UnitId unit, Way way, Point anchor, Fixed distance) {
  queue(*combat_, {.kind = Action::Kind::move,
                   .target = combat_->row_of(unit),
                   .subject = number(way),
                   .amount = distance,
                   .by = attribution_,
                   .details = combat_->waves.add_details({.at = within_field(anchor)})});
}

void Context::dispel(UnitId to, const Tags& tags, std::int32_t count) {
  queue(*combat_, {.kind = Action::Kind::dispel,
                   .target = combat_->row_of(to),
                   .count = std::max(count, 0),
                   .tags = &tags,
                   .by = attribution_});
}

void Context::summon(UnitId beside, UnitTypeId type, std::int32_t count, std::optional<Point> at,
                     Duration lifetime) {
  if (at) at = within_field(*at);
  queue(*combat_, {.kind = Action::Kind::summon,
                   .target = combat_->row_of(beside),
                   .subject = number(type),
                   .count = std::max(count, 0),
                   .by = attribution_,
                   .details = combat_->waves.add_details({.at = at, .lifetime = lifetime})});
}

void Context::leave_zone(const NewZone& zone) {
  if (zone.radius >= Fixed{} && !combat_->rules[zone.effect].is_instant() &&
      combat_->spend(work_cost::action))
    combat_->waves.zones.push_back({zone, attribution_});
}

void Context::revive(UnitId unit, Fixed hp, std::optional<Point> at, Duration after) {
  if (unit != UnitId::none && hp > Fixed{} && after != Duration::permanent() &&
      combat_->spend(work_cost::action))
    combat_->waves.rises.push_back({unit, hp, at, after, attribution_});
}

void Context::dismiss(UnitId unit) {
  if (combat_->is_corpse(unit)) combat_->waves.dismissed_corpses.push_back(unit);
  queue(*combat_, {.kind = Action::Kind::dismiss, .target = combat_->row_of(unit), .by = attribution_});
}

void Context::interrupt(UnitId unit) {
  queue(*combat_, {.kind = Action::Kind::interrupt, .target = combat_->row_of(unit), .by = attribution_});
}

void Context::change_cooldowns(UnitId unit, std::span<const AbilityId> abilities, Fixed change) {
  queue(*combat_, {.kind = Action::Kind::cooldown,
                   .target = combat_->row_of(unit),
                   .amount = change,
                   .by = attribution_,
                   .details = combat_->waves.add_details({.abilities = abilities})});
}

void Context::change_terrain(UnitId under, std::optional<Point> at, Fixed radius, TerrainId terrain,
                             TerrainSet only) {
  const std::optional<Point> place = place_of(under);
  if (!combat_->board || !place || index(terrain) >= combat_->board->map().terrains.size()) return;
  const TerrainPatch patch{within_field(at.value_or(*place)), radius, unit(under).facing(), only};
  const std::int32_t cells = plan_terrain_change(*combat_, *combat_->space.map, patch, terrain);
  if (cells == 0) return;
  combat_->log({EventKind::terrain, attribution_.cause, attribution_.holder, at ? UnitId::none : under,
                attribution_.effect, EffectUid::none, number(terrain), Fixed::whole(cells)},
               attribution_.instance);
}

}  // namespace phalanx::sim
