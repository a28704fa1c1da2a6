#include "phases/abilities.hpp"

#include <algorithm>
#include <array>

#include "effects/departed.hpp"
#include "effects/drafts.hpp"
#include "effects/preview.hpp"
#include "effects/selection.hpp"
#include "effects/waves.hpp"
#include "phases/orders.hpp"
#include "phases/steering.hpp"
#include "space/distance.hpp"
#include "space/outlook.hpp"

namespace phalanx::sim {
namespace {

/// What a cast comes to, before anything is paid.
struct JudgedCast {
  Verdict verdict = Verdict::done;
  Aim aim;
};

/// Whether one unit may cast one of its abilities, and at what.
class CastAttempt {
 public:
  /// With no actor the unit has paid nothing yet in this round.
  CastAttempt(const Combat& combat, const Actor* actor, Row cooldown)
      : combat_(&combat),
        actor_(actor),
        cooldown_(cooldown),
        unit_(combat.row_of(combat.cooldowns.unit[cooldown])),
        ability_(&combat.rules[combat.cooldowns.ability[cooldown]]),
        scope_{combat.cooldowns.unit[cooldown], combat.cooldowns.unit[cooldown]},
        search_(search_for_cast(combat, unit_, *ability_)) {}

  /// Has the checks leave out range and sight, for a unit that could walk first.
  void look_from_anywhere() {
    if (search_.reach) search_.reach = Fixed::highest();
    search_.obstacles = 0;
  }

  /// With no target given, the ability picks its own.
  JudgedCast on_unit(UnitId target) {
    if (const Verdict verdict = check_caster(); verdict != Verdict::done) return {verdict};
    if (aims_at_the_dead(combat_->rules, *ability_)) return on_corpse(target);
    const Row forced = forced_aim();
    Row aimed_at = target != UnitId::none ? combat_->known_row(unit_, target) : pick_target();
    const bool is_ally = aimed_at != no_row && combat_->units.are_allies(aimed_at, unit_);
    const bool is_redirected = target == UnitId::none && forced != no_row && !is_ally;
    if (is_redirected) aimed_at = forced;
    if (aimed_at == no_row) return {Verdict::no_target};
    if (target != UnitId::none || is_redirected) {
      if (const Verdict verdict = check_target(aimed_at, forced); verdict != Verdict::done) return {verdict};
    }
    const Point point = combat_->units.position(aimed_at);
    return check_condition(
        ability_->aims_at_point ? Aim{UnitId::none, point} : Aim{combat_->units.id[aimed_at]},
        combat_->units.id[aimed_at]);
  }

  JudgedCast at_point(Point point) {
    if (const Verdict verdict = check_caster(); verdict != Verdict::done) return {verdict};
    if (!ability_->aims_at_point) return {Verdict::wrong_target};
    point = aimed_place(*combat_, combat_->units.team[unit_], point);
    if (const Row forced = forced_aim(); forced != no_row && point != combat_->units.position(forced))
      return {Verdict::forced_target};
    // The point gives a straight projectile only its direction.
    if (const Verdict verdict = ability_->flies_straight ? Verdict::done : check_point(point);
        verdict != Verdict::done)
      return {verdict};
    return check_condition({UnitId::none, point}, UnitId::none);
  }

  [[nodiscard]] Verdict check_caster() const {
    const UnitTable& units = combat_->units;
    if (units.is_blocked(unit_, Control::act) || units.is_blocked(unit_, Control::cast))
      return Verdict::blocked;
    if (is_casting(*combat_, unit_)) return Verdict::casting;
    if (combat_->cooldowns.ready_at[cooldown_] > combat_->clock_for(ability_->cooldown, unit_) ||
        !has_charge())
      return Verdict::cooling_down;
    if (left(AttributeId::mana) < ability_->mana) return Verdict::not_enough_mana;
    if (left(AttributeId::ap) < ability_->ap) return Verdict::not_enough_ap;
    return Verdict::done;
  }

 private:
  /// In a preview, a charge that is due has not been given back yet.
  [[nodiscard]] bool has_charge() const {
    const CooldownTable& cooldowns = combat_->cooldowns;
    return ability_->charges == 0 || cooldowns.charges[cooldown_] > 0 ||
           (combat_->preview != nullptr &&
            cooldowns.recharged_at[cooldown_] <= combat_->clock_for(ability_->recharge, unit_));
  }

  [[nodiscard]] Fixed left(AttributeId resource) const {
    return actor_ != nullptr ? actor_->left(resource) : combat_->units.base(resource)[unit_];
  }

  [[nodiscard]] Verdict check_point(Point point) const {
    const Point from = combat_->units.position(unit_);
    if (ability_->range && !is_within(*combat_, from, point, *ability_->range)) return Verdict::out_of_range;
    return has_line_to(*combat_, from, point, search_.obstacles) ? Verdict::done : Verdict::no_sight;
  }

  JudgedCast on_corpse(UnitId corpse) {
    if (corpse == UnitId::none) {
      const List<UnitId> found = select_ids(*combat_, ability_->target, scope_, search_);
      if (found.empty()) return {Verdict::no_target};
      corpse = found.front();
    } else if (!may_hold(*combat_,
                         could_select_corpse(*combat_, ability_->target, scope_, {.aims = true}, corpse))) {
      return {combat_->knows_corpse(combat_->units.allegiance[unit_], corpse) ||
                      combat_->known_row(unit_, corpse) != no_row
                  ? Verdict::wrong_target
                  : Verdict::no_target};
    }
    const Point point = last_position(*combat_, corpse).value_or(Point{});
    if (const Verdict verdict = check_point(point); verdict != Verdict::done) return {verdict};
    return check_condition(ability_->aims_at_point ? Aim{UnitId::none, point} : Aim{corpse}, corpse);
  }

  /// Whom it must aim at in place of any other enemy.
  Row forced_aim() {
    const bool picks_enemies =
        ability_->target != SelectorId::none && combat_->rules[ability_->target].side != Side::allies;
    const Row forced = picks_enemies ? forced_target(*combat_, unit_) : no_row;
    return forced != no_row && !combat_->units.are_allies(forced, unit_) ? forced : no_row;
  }

  Row pick_target() {
    if (ability_->target == SelectorId::none) return unit_;
    const List<Row> found = select_units(*combat_, ability_->target, scope_, search_);
    return found.empty() ? no_row : found.front();
  }

  Verdict check_target(Row target, Row forced) {
    if (ability_->target == SelectorId::none) return target == unit_ ? Verdict::done : Verdict::wrong_target;
    const UnitTable& units = combat_->units;
    if (!units.are_allies(target, unit_)) {
      if (units.is_blocked(target, Control::targeting)) return Verdict::untargetable;
      if (forced != no_row && target != forced) return Verdict::forced_target;
    }
    // Range and sight are judged apart, so that the verdict can name them.
    SearchOptions anywhere = search_;
    if (anywhere.reach) anywhere.reach = Fixed::highest();
    anywhere.obstacles = 0;
    anywhere.is_named = true;
    if (!may_hold(*combat_, could_select(*combat_, ability_->target, scope_, anywhere, target)))
      return Verdict::wrong_target;
    if (search_.reach && !reaches(*combat_, unit_, target, *search_.reach)) return Verdict::out_of_range;
    return has_line_to(*combat_, unit_, target, search_.obstacles) ? Verdict::done : Verdict::no_sight;
  }

  JudgedCast check_condition(Aim aim, UnitId other) {
    const FormulaScope scope{
        .holder = scope_.holder,
        .source = scope_.source,
        .inputs = {other},
        .spot = aim.unit != UnitId::none ? last_position(*combat_, aim.unit) : aim.point};
    const bool holds = !ability_->condition || evaluate_formula(*combat_, ability_->condition, scope) != 0;
    return {may_hold(*combat_, holds) ? Verdict::done : Verdict::condition_unmet, aim};
  }

  const Combat* combat_;
  const Actor* actor_;
  Row cooldown_;
  Row unit_;
  const AbilityDef* ability_;
  FormulaScope scope_;
  SearchOptions search_;
};

Duration recharge_time(const World& world, Row unit, const AbilityDef& ability) {
  return scaled(ability.recharge, world.units.value(AttributeId::cooldown_scale)[unit]);
}

void spend_charge(World& world, Row unit, Row cooldown, const AbilityDef& ability) {
  CooldownTable& cooldowns = world.cooldowns;
  if (cooldowns.charges[cooldown] == ability.charges)
    cooldowns.recharged_at.set(cooldown, end_of(world, recharge_time(world, unit, ability), unit));
  cooldowns.charges.set(cooldown, cooldowns.charges[cooldown] - 1);
}

Verdict pay_and_cast(Combat& combat, Intents& intents, Actor& actor, Row cooldown, const JudgedCast& cast) {
  if (cast.verdict != Verdict::done) return cast.verdict;
  const Row unit = combat.row_of(combat.cooldowns.unit[cooldown]);
  const AbilityDef& ability = combat.rules[combat.cooldowns.ability[cooldown]];
  actor.pay(AttributeId::mana, ability.mana);
  actor.pay(AttributeId::ap, ability.ap);
  Duration wait = scaled(ability.cooldown, combat.units.value(AttributeId::cooldown_scale)[unit]);
  // In real time an ability comes at most once a tick, like an attack.
  if (wait == Duration{} && !combat.rules.catalog.turns) wait = Duration::ticks(1);
  combat.cooldowns.ready_at.set(cooldown, end_of(combat, wait, unit));
  if (ability.charges > 0) spend_charge(combat, unit, cooldown, ability);
  begin_cast(combat, intents, unit, combat.cooldowns.ability[cooldown], cast.aim);
  return Verdict::done;
}

void cast_first_possible(Combat& combat, Intents& intents, Row unit, Row first_cooldown, Row last_cooldown) {
  Actor actor = actor_for(combat, unit, Cause::ability);
  for (const AbilityId id : combat.rules[combat.units.type[unit]].abilities) {
    Row cooldown = first_cooldown;
    while (cooldown < last_cooldown && combat.cooldowns.ability[cooldown] != id) ++cooldown;
    if (cooldown == last_cooldown || !combat.rules[id].automatic) continue;
    const JudgedCast cast = CastAttempt(combat, &actor, cooldown).on_unit(UnitId::none);
    if (pay_and_cast(combat, intents, actor, cooldown, cast) == Verdict::done) return;
  }
}

}  // namespace

Row cooldown_of(const World& world, Row unit, AbilityId ability) {
  if (world.rules.transforms &&
      std::ranges::count(world.rules[world.units.type[unit]].abilities, ability) == 0)
    return no_row;
  const auto [row, end] =
      world.cooldowns.table().find_rows(std::array{number(world.units.id[unit]), number(ability)});
  return row < end ? row : no_row;
}

void recharge(World& world) {
  CooldownTable& cooldowns = world.cooldowns;
  for (Row row = 0; world.rules.has_charges && row < cooldowns.rows(); ++row) {
    const AbilityDef& ability = world.rules[cooldowns.ability[row]];
    const Row unit = world.row_of(cooldowns.unit[row]);
    // A unit that has risen catches up on the time that it was dead.
    while (unit != no_row && cooldowns.charges[row] < ability.charges &&
           cooldowns.recharged_at[row] <= world.clock_for(ability.recharge, unit)) {
      const Duration next = recharge_time(world, unit, ability);
      cooldowns.charges.set(row, cooldowns.charges[row] + 1);
      const std::int32_t due =
          next.is_counted() ? cooldowns.recharged_at[row] + next.count : Tick::never().count;
      cooldowns.recharged_at.set(row, cooldowns.charges[row] < ability.charges ? due : 0);
    }
  }
}

Fixed Actor::left(AttributeId attribute) const {
  Fixed amount = holder().base(attribute);
  for (const auto& [paid_from, cost] : paid_) {
    if (paid_from == attribute) amount -= cost;
  }
  return amount;
}

void Actor::pay(AttributeId attribute, Fixed cost) {
  if (cost == Fixed{}) return;
  paid_.emplace_back(attribute, cost);
  queue(combat(), {.kind = Action::Kind::add,
                   .is_cost = true,
                   .target = combat().row_of(holder().id()),
                   .subject = number(attribute),
                   .amount = -cost,
                   .by = attribution()});
}

std::uint32_t Actor::blocked() const { return combat().units.blocked[combat().row_of(holder().id())]; }

Verdict cast_ability(Combat& combat, Intents& intents, Actor& actor, const Command& command) {
  const Row cooldown = cooldown_of(combat, combat.row_of(command.unit), AbilityId{command.subject});
  if (cooldown == no_row) return Verdict::no_such_ability;
  // A refusal for want of sight must not tell of a wall that the team has not seen.
  std::optional<Outlook> outlook;
  if (command.kind == CommandKind::cast_at)
    outlook.emplace(combat, combat.space, combat.allegiance_of(command.unit));
  CastAttempt attempt(combat, &actor, cooldown);
  const JudgedCast cast = command.kind == CommandKind::cast_at ? attempt.at_point(command.point)
                                                               : attempt.on_unit(command.target);
  outlook.reset();
  return pay_and_cast(combat, intents, actor, cooldown, cast);
}

Verdict check_caster(const Combat& combat, Row unit, AbilityId ability) {
  const Row cooldown = cooldown_of(combat, unit, ability);
  return cooldown == no_row ? Verdict::no_such_ability
                            : CastAttempt(combat, nullptr, cooldown).check_caster();
}

Verdict check_cast_on(const Combat& combat, Row unit, AbilityId ability, UnitId target) {
  const Row cooldown = cooldown_of(combat, unit, ability);
  return cooldown == no_row ? Verdict::no_such_ability
                            : CastAttempt(combat, nullptr, cooldown).on_unit(target).verdict;
}

Verdict check_cast_at(const Combat& combat, Row unit, AbilityId ability, Point point) {
  const Row cooldown = cooldown_of(combat, unit, ability);
  return cooldown == no_row ? Verdict::no_such_ability
                            : CastAttempt(combat, nullptr, cooldown).at_point(point).verdict;
}

bool could_cast_if_near(const Combat& combat, Row unit, AbilityId ability, Row target) {
  const Row cooldown = cooldown_of(combat, unit, ability);
  if (cooldown == no_row) return false;
  CastAttempt attempt(combat, nullptr, cooldown);
  attempt.look_from_anywhere();
  return attempt.on_unit(combat.units.id[target]).verdict == Verdict::done;
}

void cast_automatically(Combat& combat, Intents& intents) {
  const Lull lull(combat);
  const CooldownTable& cooldowns = combat.cooldowns;
  for (Row first = 0, last = 0; first < cooldowns.rows(); first = last) {
    while (last < cooldowns.rows() && cooldowns.unit[last] == cooldowns.unit[first]) ++last;
    const Row unit = combat.row_of(cooldowns.unit[first]);
    if (unit == no_row) continue;
    const bool picked_its_own_fight =
        combat.units.order[unit] == Order::attack && combat.units.has(unit, UnitFlag::self_ordered);
    if ((obeys_an_order(combat, unit) && !picked_its_own_fight) ||
        intents.modes.has(unit, SteeringMode::casting))
      continue;
    if (!std::ranges::binary_search(intents.commands.busy_casters, unit))
      cast_first_possible(combat, intents, unit, first, last);
  }
}

}  // namespace phalanx::sim
