#include "effects/departed.hpp"
#include "effects/drafts.hpp"
#include "effects/selection.hpp"
#include "effects/waves.hpp"
#include "phases/abilities.hpp"
#include "phases/projectiles.hpp"
#include "space/distance.hpp"
#include "space/walking.hpp"

namespace phalanx::sim {

namespace {

/// One unit's cast of one ability.
class Cast {
 public:
  Cast(Combat& combat, Intents& intents, Row caster, AbilityId id, Aim aim)
      : combat_(&combat),
        intents_(&intents),
        caster_(caster),
        source_(combat.units.id[caster]),
        id_(id),
        ability_(&combat.rules[id]),
        aim_(aim) {}

  void begin() {
    if (!ability_->cast_time.is_counted()) {
      announce(Signal::cast_start);
      release();
      return;
    }
    log(EventKind::cast_start);
    announce(Signal::cast_start);
    note(ability_->cast_time, 0);
  }

  void advance() {
    const CastTable& casts = combat_->casts;
    const bool channels = is_channelling(*combat_, caster_);
    const std::int32_t now = combat_->clock_for(channels ? ability_->channel : ability_->cast_time, caster_);
    if (channels && casts.ends_at[caster_] <= now) {
      clear_cast(*combat_, caster_);
      return;
    }
    if (const std::optional<Interruption> why = find_interruption(channels)) {
      interrupt_cast(*combat_, caster_, *why);
      return;
    }
    intents_->modes.bits[caster_] |= bit(SteeringMode::casting);
    if (channels && casts.next_pulse_at[caster_] <= now) {
      combat_->casts.next_pulse_at.set(caster_, end_of(*combat_, ability_->pulse, caster_));
      log(EventKind::channel);
      send();
    } else if (!channels && casts.ends_at[caster_] <= now) {
      clear_cast(*combat_, caster_);
      release();
    }
  }

 private:
  [[nodiscard]] Point spot() const { return last_position(*combat_, aim_.unit).value_or(aim_.point); }

  void log(EventKind kind) {
    combat_->log({.kind = kind,
                  .cause = Cause::ability,
                  .source = source_,
                  .target = aim_.unit,
                  .subject = number(id_),
                  .raw = aim_.point.x,
                  .reacted = aim_.point.y});
  }

  void announce(Signal signal) {
    if (!combat_->rules.hooks.has(signal)) return;
    raise(*combat_,
          {.holder = caster_,
           .occurrence = {.signal = signal, .cause = Cause::ability, .other = aim_.unit, .ability = id_},
           .spot = combat_->waves.add_spot(spot())});
  }

  void note(Duration time, std::int32_t next_pulse_at) {
    CastTable& casts = combat_->casts;
    casts.ability.set(caster_, id_);
    casts.target.set(caster_, aim_.unit);
    casts.x.set(caster_, aim_.point.x);
    casts.y.set(caster_, aim_.point.y);
    casts.ends_at.set(caster_, end_of(*combat_, time, caster_));
    casts.next_pulse_at.set(caster_, next_pulse_at);
    if (combat_->rules.converts) casts.allegiance.set(caster_, combat_->units.allegiance[caster_]);
    intents_->modes.bits[caster_] |= bit(SteeringMode::casting);
  }

  void release() {
    log(EventKind::cast);
    announce(Signal::cast);
    send();
    if (ability_->channel.is_counted()) note(ability_->channel, end_of(*combat_, ability_->pulse, caster_));
  }

  void shoot_at(UnitId target, Point point) {
    shoot(*combat_, intents_->projectile_changes, {source_, target, id_, point}, ability_->projectile_speed);
  }

  void send() {
    const SelectorId targets = ability_->target;
    shoot_at(aim_.unit, spot());
    if (aim_.unit == UnitId::none || targets == SelectorId::none || targets == SelectorId::nearest_ally ||
        targets == SelectorId::nearest_enemy)
      return;
    SearchOptions search = search_for_cast(*combat_, caster_, *ability_);
    search.first = combat_->row_of(aim_.unit);
    List<UnitId> others = select_ids(*combat_, targets, {source_, source_}, search);
    // Corpses come best first, and the one that was aimed at takes the place of the last.
    if (std::erase(others, aim_.unit) == 0 && !others.empty()) others.pop_back();
    for (const UnitId other : others) shoot_at(other, last_position(*combat_, other).value_or(Point{}));
  }

  [[nodiscard]] std::optional<Interruption> find_interruption(bool channels) const {
    const UnitTable& units = combat_->units;
    const bool has_changed =
        (combat_->rules.converts && combat_->casts.allegiance[caster_] != units.allegiance[caster_]) ||
        cooldown_of(*combat_, caster_, id_) == no_row;
    if (units.is_blocked(caster_, Control::act) || units.is_blocked(caster_, Control::cast) || has_changed)
      return Interruption::control;
    return aim_.unit == UnitId::none || has_its_target(channels) ? std::nullopt
                                                                 : std::optional(Interruption::target_lost);
  }

  [[nodiscard]] bool has_its_target(bool channels) const {
    if (aims_at_the_dead(combat_->rules, *ability_)) return combat_->is_corpse(aim_.unit);
    const Row target = combat_->row_of(aim_.unit);
    if (target == no_row) return false;
    if (!combat_->units.are_allies(target, caster_) && combat_->units.is_blocked(target, Control::targeting))
      return false;
    if (!channels || target == caster_) return true;
    // Half as far again, or a target that was caught at the edge would break the channel with its first step.
    const bool is_near =
        !ability_->range || reaches(*combat_, caster_, target, *ability_->range * Fixed{1500});
    return is_near &&
           has_line_to(*combat_, caster_, target, obstacles_to_aim(*combat_, ability_->projectile_speed));
  }

  Combat* combat_;
  Intents* intents_;
  Row caster_;
  UnitId source_;
  AbilityId id_;
  const AbilityDef* ability_;
  Aim aim_;
};

}  // namespace

SearchOptions search_for_cast(const World& world, Row caster, const AbilityDef& ability) {
  return {
      .reach = ability.range ? std::optional(range_on_the_move(world, caster, *ability.range)) : std::nullopt,
      .aims = true,
      .body = caster,
      .obstacles = obstacles_to_aim(world, ability.projectile_speed)};
}

void begin_cast(Combat& combat, Intents& intents, Row caster, AbilityId ability, Aim aim) {
  Cast(combat, intents, caster, ability, aim).begin();
}

void advance_casts(Combat& combat, Intents& intents) {
  const CastTable& casts = combat.casts;
  for (Row caster = 0; caster < casts.rows(); ++caster) {
    if (!is_casting(combat, caster)) continue;
    Cast(combat, intents, caster, casts.ability[caster],
         {casts.target[caster], {casts.x[caster], casts.y[caster]}})
        .advance();
  }
}

}  // namespace phalanx::sim
