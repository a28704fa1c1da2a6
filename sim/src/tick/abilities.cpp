#include "tick/abilities.hpp"

#include <algorithm>
#include <array>

#include "arithmetic.hpp"
#include "effects/drafts.hpp"
#include "space/reach.hpp"
#include "space/selection.hpp"
#include "tick/casting.hpp"
#include "tick/orders.hpp"
#include "tick/targeting.hpp"
#include "tick/waves.hpp"

namespace phalanx::sim {
namespace {

/// Whether one unit may cast one of its abilities, and at what.
class CastAttempt {
 public:
  CastAttempt(World& world, Actor& actor, Row cooldown)
      : world_(&world),
        actor_(&actor),
        cooldown_(cooldown),
        unit_(world.row_of(actor.holder().id())),
        ability_(&world.rules[world.cooldowns.ability[cooldown]]),
        scope_{actor.holder().id(), actor.holder().id()},
        search_(search_for_cast(world, unit_, *ability_)) {}

  /// With no target, on the ability's own choice.
  Verdict on_unit(UnitId target) {
    if (const Verdict verdict = check_caster(); verdict != Verdict::done) return verdict;
    const Row forced = forced_aim();
    Row aimed_at = target != UnitId::none ? world_->row_of(target) : pick_target();
    const bool is_ally = aimed_at != no_row && world_->units.team[aimed_at] == world_->units.team[unit_];
    const bool is_redirected = target == UnitId::none && forced != no_row && !is_ally;
    if (is_redirected) aimed_at = forced;
    if (aimed_at == no_row) return Verdict::no_target;
    if (target != UnitId::none || is_redirected) {
      if (const Verdict verdict = check_target(aimed_at, forced); verdict != Verdict::done) return verdict;
    }
    const Point point = world_->units.position(aimed_at);
    return cast(ability_->aims_at_point ? Aim{no_row, point} : Aim{aimed_at}, world_->units.id[aimed_at]);
  }

  Verdict at_point(Point point) {
    if (const Verdict verdict = check_caster(); verdict != Verdict::done) return verdict;
    if (!ability_->aims_at_point) return Verdict::wrong_target;
    if (const Row forced = forced_aim(); forced != no_row && point != world_->units.position(forced))
      return Verdict::forced_target;
    return is_in_range(point) ? cast({no_row, point}, UnitId::none) : Verdict::out_of_range;
  }

 private:
  [[nodiscard]] Verdict check_caster() const {
    const UnitTable& units = world_->units;
    if (units.is_blocked(unit_, Control::act) || units.is_blocked(unit_, Control::cast))
      return Verdict::blocked;
    if (is_casting(*world_, unit_)) return Verdict::casting;
    if (world_->cooldowns.ready_at[cooldown_] > world_->clock_for(ability_->cooldown, unit_))
      return Verdict::cooling_down;
    if (actor_->left(AttributeId::mana) < ability_->mana) return Verdict::not_enough_mana;
    if (actor_->left(AttributeId::ap) < ability_->ap) return Verdict::not_enough_ap;
    return Verdict::done;
  }

  [[nodiscard]] bool is_in_range(Point point) const {
    return !ability_->range ||
           distance_squared(world_->units.position(unit_), point) <= squared(*ability_->range);
  }

  /// Whom it must aim at in place of any other enemy.
  Row forced_aim() {
    const bool picks_enemies =
        ability_->target != SelectorId::none && world_->rules[ability_->target].side != Side::allies;
    return picks_enemies ? forced_target(*world_, unit_) : no_row;
  }

  Row pick_target() {
    if (ability_->target == SelectorId::none) return unit_;
    const List<Row> found = select_units(*world_, ability_->target, scope_, search_);
    return found.empty() ? no_row : found.front();
  }

  Verdict check_target(Row target, Row forced) {
    if (ability_->target == SelectorId::none) return target == unit_ ? Verdict::done : Verdict::wrong_target;
    const UnitTable& units = world_->units;
    if (units.team[target] != units.team[unit_]) {
      if (units.is_blocked(target, Control::targeting)) return Verdict::untargetable;
      if (forced != no_row && target != forced) return Verdict::forced_target;
    }
    // The range is judged apart, so that the verdict can name it.
    Search anywhere = search_;
    if (anywhere.reach) anywhere.reach = Fixed::highest();
    if (!could_select(*world_, ability_->target, scope_, anywhere, target)) return Verdict::wrong_target;
    return !search_.reach || reaches(*world_, unit_, target, *search_.reach) ? Verdict::done
                                                                             : Verdict::out_of_range;
  }

  Verdict cast(Aim aim, UnitId other) {
    if (ability_->condition &&
        evaluate_formula(*world_, ability_->condition, {scope_.holder, scope_.source, {other}}) == 0)
      return Verdict::condition_unmet;
    actor_->pay(AttributeId::mana, ability_->mana);
    actor_->pay(AttributeId::ap, ability_->ap);
    Duration wait = scaled(ability_->cooldown, world_->units.value(AttributeId::cooldown_scale)[unit_]);
    // In real time an ability comes at most once a tick, like an attack.
    if (wait == Duration{} && !world_->rules.catalog.turns) wait = Duration::ticks(1);
    world_->cooldowns.ready_at.set(cooldown_, end_of(*world_, wait, unit_));
    begin_cast(*world_, unit_, world_->cooldowns.ability[cooldown_], aim);
    return Verdict::done;
  }

  World* world_;
  Actor* actor_;
  Row cooldown_;
  Row unit_;
  const AbilityDef* ability_;
  Scope scope_;
  Search search_;
};

void cast_first_possible(World& world, Row unit, Row first_cooldown, Row last_cooldown) {
  Actor actor = actor_for(world, unit, Cause::ability);
  for (const AbilityId id : world.rules[world.units.type[unit]].abilities) {
    Row cooldown = first_cooldown;
    while (cooldown < last_cooldown && world.cooldowns.ability[cooldown] != id) ++cooldown;
    if (cooldown == last_cooldown || !world.rules[id].automatic) continue;
    if (CastAttempt(world, actor, cooldown).on_unit(UnitId::none) == Verdict::done) return;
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
  queue(world(), {.kind = Action::Kind::add,
                  .is_cost = true,
                  .target = world().row_of(holder().id()),
                  .subject = number(attribute),
                  .amount = -cost,
                  .by = agency()});
}

std::uint32_t Actor::blocked() const { return world().units.blocked[world().row_of(holder().id())]; }

Verdict cast_ability(World& world, Actor& actor, const Command& command) {
  const auto [cooldown, end] =
      world.cooldowns.table().find_rows(std::array{number(command.unit), command.subject});
  if (cooldown == end) return Verdict::no_such_ability;
  CastAttempt attempt(world, actor, cooldown);
  return command.kind == CommandKind::cast_at ? attempt.at_point(command.point)
                                              : attempt.on_unit(command.target);
}

void cast_automatically(World& world) {
  const CooldownTable& cooldowns = world.cooldowns;
  for (Row first = 0, last = 0; first < cooldowns.rows(); first = last) {
    while (last < cooldowns.rows() && cooldowns.unit[last] == cooldowns.unit[first]) ++last;
    const Row unit = world.row_of(cooldowns.unit[first]);
    if (obeys_an_order(world, unit) || world.intents.has(unit, Conduct::casting)) continue;
    if (!std::ranges::binary_search(world.intents.busy_casters, unit))
      cast_first_possible(world, unit, first, last);
  }
}

}  // namespace phalanx::sim
