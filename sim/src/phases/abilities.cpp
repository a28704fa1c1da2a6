#include "phases/abilities.hpp"

#include <algorithm>
#include <array>

#include "effects/drafts.hpp"
#include "effects/selection.hpp"
#include "effects/waves.hpp"
#include "phases/orders.hpp"
#include "phases/steering.hpp"
#include "space/distance.hpp"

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
    const Row forced = forced_aim();
    Row aimed_at = target != UnitId::none ? combat_->row_of(target) : pick_target();
    const bool is_ally = aimed_at != no_row && combat_->units.team[aimed_at] == combat_->units.team[unit_];
    const bool is_redirected = target == UnitId::none && forced != no_row && !is_ally;
    if (is_redirected) aimed_at = forced;
    if (aimed_at == no_row) return {Verdict::no_target};
    if (target != UnitId::none || is_redirected) {
      if (const Verdict verdict = check_target(aimed_at, forced); verdict != Verdict::done) return {verdict};
    }
    const Point point = combat_->units.position(aimed_at);
    return check_condition(ability_->aims_at_point ? Aim{no_row, point} : Aim{aimed_at},
                           combat_->units.id[aimed_at]);
  }

  JudgedCast at_point(Point point) {
    if (const Verdict verdict = check_caster(); verdict != Verdict::done) return {verdict};
    if (!ability_->aims_at_point) return {Verdict::wrong_target};
    point = aimed_place(*combat_, combat_->units.team[unit_], point);
    if (const Row forced = forced_aim(); forced != no_row && point != combat_->units.position(forced))
      return {Verdict::forced_target};
    if (!is_in_range(point)) return {Verdict::out_of_range};
    if (!has_line_to(*combat_, combat_->units.position(unit_), point, search_.obstacles))
      return {Verdict::no_sight};
    return check_condition({no_row, point}, UnitId::none);
  }

 private:
  [[nodiscard]] Fixed left(AttributeId resource) const {
    return actor_ != nullptr ? actor_->left(resource) : combat_->units.base(resource)[unit_];
  }

  [[nodiscard]] Verdict check_caster() const {
    const UnitTable& units = combat_->units;
    if (units.is_blocked(unit_, Control::act) || units.is_blocked(unit_, Control::cast))
      return Verdict::blocked;
    if (is_casting(*combat_, unit_)) return Verdict::casting;
    if (combat_->cooldowns.ready_at[cooldown_] > combat_->clock_for(ability_->cooldown, unit_))
      return Verdict::cooling_down;
    if (left(AttributeId::mana) < ability_->mana) return Verdict::not_enough_mana;
    if (left(AttributeId::ap) < ability_->ap) return Verdict::not_enough_ap;
    return Verdict::done;
  }

  [[nodiscard]] bool is_in_range(Point point) const {
    return !ability_->range || is_within(*combat_, combat_->units.position(unit_), point, *ability_->range);
  }

  /// Whom it must aim at in place of any other enemy.
  Row forced_aim() {
    const bool picks_enemies =
        ability_->target != SelectorId::none && combat_->rules[ability_->target].side != Side::allies;
    return picks_enemies ? forced_target(*combat_, unit_) : no_row;
  }

  Row pick_target() {
    if (ability_->target == SelectorId::none) return unit_;
    const List<Row> found = select_units(*combat_, ability_->target, scope_, search_);
    return found.empty() ? no_row : found.front();
  }

  Verdict check_target(Row target, Row forced) {
    if (ability_->target == SelectorId::none) return target == unit_ ? Verdict::done : Verdict::wrong_target;
    const UnitTable& units = combat_->units;
    if (units.team[target] != units.team[unit_]) {
      if (units.is_blocked(target, Control::targeting)) return Verdict::untargetable;
      if (forced != no_row && target != forced) return Verdict::forced_target;
    }
    // Range and sight are judged apart, so that the verdict can name them.
    SearchOptions anywhere = search_;
    if (anywhere.reach) anywhere.reach = Fixed::highest();
    anywhere.obstacles = 0;
    if (!could_select(*combat_, ability_->target, scope_, anywhere, target)) return Verdict::wrong_target;
    if (search_.reach && !reaches(*combat_, unit_, target, *search_.reach)) return Verdict::out_of_range;
    return has_line_to(*combat_, unit_, target, search_.obstacles) ? Verdict::done : Verdict::no_sight;
  }

  JudgedCast check_condition(Aim aim, UnitId other) {
    const bool holds = !ability_->condition || evaluate_formula(*combat_, ability_->condition,
                                                                {scope_.holder, scope_.source, {other}}) != 0;
    return {holds ? Verdict::done : Verdict::condition_unmet, aim};
  }

  const Combat* combat_;
  const Actor* actor_;
  Row cooldown_;
  Row unit_;
  const AbilityDef* ability_;
  FormulaScope scope_;
  SearchOptions search_;
};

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
  begin_cast(combat, intents, unit, combat.cooldowns.ability[cooldown], cast.aim);
  return Verdict::done;
}

Row cooldown_of(const World& world, UnitId unit, AbilityId ability) {
  const auto [row, end] = world.cooldowns.table().find_rows(std::array{number(unit), number(ability)});
  return row < end ? row : no_row;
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
  const Row cooldown = cooldown_of(combat, command.unit, AbilityId{command.subject});
  if (cooldown == no_row) return Verdict::no_such_ability;
  CastAttempt attempt(combat, &actor, cooldown);
  return pay_and_cast(combat, intents, actor, cooldown,
                      command.kind == CommandKind::cast_at ? attempt.at_point(command.point)
                                                           : attempt.on_unit(command.target));
}

bool could_cast(const Combat& combat, Row unit, AbilityId ability) {
  const Row cooldown = cooldown_of(combat, combat.units.id[unit], ability);
  return cooldown != no_row &&
         CastAttempt(combat, nullptr, cooldown).on_unit(UnitId::none).verdict == Verdict::done;
}

bool could_cast_if_near(const Combat& combat, Row unit, AbilityId ability, Row target) {
  const Row cooldown = cooldown_of(combat, combat.units.id[unit], ability);
  if (cooldown == no_row) return false;
  CastAttempt attempt(combat, nullptr, cooldown);
  attempt.look_from_anywhere();
  return attempt.on_unit(combat.units.id[target]).verdict == Verdict::done;
}

void cast_automatically(Combat& combat, Intents& intents) {
  const CooldownTable& cooldowns = combat.cooldowns;
  for (Row first = 0, last = 0; first < cooldowns.rows(); first = last) {
    while (last < cooldowns.rows() && cooldowns.unit[last] == cooldowns.unit[first]) ++last;
    const Row unit = combat.row_of(cooldowns.unit[first]);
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
