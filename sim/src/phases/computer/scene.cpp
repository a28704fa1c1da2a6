#include "phases/computer/scene.hpp"

#include "effects/evaluate.hpp"
#include "effects/held.hpp"
#include "space/distance.hpp"

namespace phalanx::sim {

Scene::Scene(const Combat& combat, Row unit)
    : combat_(&combat),
      units_(&combat.units),
      unit_(unit),
      least_work_left_(combat.work_left - limits::thinking_work_for_a_unit),
      friends_(1, unit, combat.pool),
      enemies_(combat.pool),
      exposures_(combat.pool) {
  add_nearest(friends_, Side::allies);
  add_nearest(enemies_, Side::enemies);
  Score armed = 0;
  for (const List<Row>* rows : {&friends_, &enemies_}) {
    for (const Row other : *rows) {
      typical_ += attack_output(other);
      armed += attack_output(other) > 0 ? 1 : 0;
    }
  }
  constexpr Score beats_to_fall = 10;
  typical_ =
      std::max<Score>(armed > 0 ? typical_ / armed : value(unit, AttributeId::max_hp) / beats_to_fall, 1);
}

void Scene::add_nearest(List<Row>& rows, Side side) {
  const UnitFinder& finder = combat_->space.finder_for(*combat_, side == Side::enemies);
  const auto is_new = [&](Row other) {
    return std::ranges::find(rows, other) == rows.end() && !units_->has(other, UnitFlag::prop);
  };
  while (rows.size() < limits::units_in_mind && combat_->spend(work_cost::action)) {
    const Row next =
        finder.nearest(*combat_, unit_, units_->position(unit_), std::nullopt, side, std::cref(is_new));
    if (next == no_row) return;
    rows.push_back(next);
  }
}

bool Scene::is_after(Row enemy, Row victim) const {
  if (!combat_->has_fog()) return units_->target[enemy] == units_->id[victim];
  const auto remoteness_of = [&](Row other) {
    return remoteness(*combat_, units_->position(enemy), units_->position(other));
  };
  return std::ranges::none_of(friends_,
                              [&](Row other) { return remoteness_of(other) < remoteness_of(victim); });
}

Score Scene::attacks_for(Row attacker, Score ap) const {
  const Score price = value(attacker, AttributeId::attack_ap);
  if (ap < 0) return 0;
  return (price > 0 ? std::min(ap / price, most_attacks) : most_attacks) * whole_score;
}

Score Scene::attack_output(Row other) const {
  const Score attacks = combat_->rules.catalog.turns ? attacks_for(other, value(other, AttributeId::max_ap))
                                                     : value(other, AttributeId::attack_speed);
  return times(value(other, AttributeId::attack), attacks);
}

Score Scene::output(Row other) const {
  const Score attacks = attack_output(other);
  if (combat_->rules[units_->type[other]].abilities.empty()) return attacks;
  return attacks + (attacks > 0 ? typical_ / 4 : typical_);
}

Score Scene::life(Row other) const {
  return std::max<Score>(base(other, AttributeId::hp) + units_->shield[other].raw, 1);
}

Score Scene::hit(UnitId attacker, Row victim, Score amount, DamageTypeId type) const {
  const UnitId id = units_->id[victim];
  Score rewritten = amount;
  const auto rewrites = [&](EffectId effect) {
    return combat_->rules[effect].hooks.has(Hook::pre_damage) ||
           combat_->rules[effect].hooks.has(Hook::evade);
  };
  for_each_in_force(*combat_, victim, rewrites, [&](Row row) {
    for (const Prospect& prospect : combat_->rules[combat_->effects.effect[row]].prospects) {
      if (prospect.kind != Prospect::Kind::rewrite_hits || !has_time()) continue;
      const FormulaScope scope{.holder = id,
                               .source = combat_->effects.source[row],
                               .inputs = {attacker, Fixed::thousandths(rewritten)},
                               .stacks = Fixed::whole(combat_->effects.stacks[row])};
      const Score change =
          Fixed::thousandths(evaluate_formula(*combat_, prospect.amount, scope)).raw - rewritten;
      rewritten += times(change, likelihood(*combat_, prospect.condition, scope));
    }
  });
  // A guard that has charges must be worn down, so no hit is thought to be worth nothing for that.
  constexpr Score least_part = 16;
  const FormulaScope scope{
      id, attacker, {attacker, Fixed::thousandths(std::max(rewritten, amount / least_part))}};
  return std::max<Score>(
      Fixed::thousandths(evaluate_formula(*combat_, combat_->rules.damage_formulas[index(type)], scope)).raw,
      0);
}

Score Scene::attack_damage(Row attacker, Row victim) const {
  const Score attack = value(attacker, AttributeId::attack);
  return attack > 0
             ? hit(units_->id[attacker], victim, attack, combat_->rules[units_->type[attacker]].damage_type)
             : 0;
}

Score Scene::attacks_on(Row attacker, Row victim, Point at) const {
  const Combat& combat = *combat_;
  if (value(attacker, AttributeId::attack) == 0 || units_->is_blocked(attacker, Control::act)) return 0;
  combat.spend(work_cost::candidate);
  const Point from = units_->position(attacker);
  const Score cell = combat.board ? combat.board->cell_size.raw : 0;
  Score gap = distance(combat, from, at) -
              reach_of(combat, attacker, victim, Fixed::thousandths(value(attacker, AttributeId::range))).raw;
  if (gap < cell && !has_line_to(combat, from, at, obstacles_for(combat, attacker))) gap = cell;
  if (gap > 0 && units_->is_blocked(attacker, Control::move)) return 0;
  if (!combat.rules.catalog.turns)
    return gap <= value(attacker, AttributeId::move_speed) / 2 ? value(attacker, AttributeId::attack_speed)
                                                               : 0;
  const Score walk = combat.on_cells() ? divide_up(gap, cell) * whole_score : gap;
  return attacks_for(attacker, value(attacker, AttributeId::max_ap) -
                                   (gap > 0 ? times(walk, value(attacker, AttributeId::move_ap)) : 0));
}

Score Scene::exposure(Row other) const {
  const auto [entry, is_new] = exposures_.try_emplace(other, 0);
  if (!is_new) return entry->second;
  for (const Row opponent : opponents_of(other)) {
    const Score attacks = attacks_on(opponent, other, units_->position(other));
    // An opponent may as well pick somebody else, unless it has picked this unit already.
    const bool is_known = !combat_->has_fog() || is_friend(opponent);
    const Score share = is_known && units_->target[opponent] == units_->id[other] ? 1 : 2;
    if (attacks > 0) entry->second += times(attacks, attack_damage(opponent, other)) / share;
  }
  return entry->second;
}

bool Scene::can_strike(Row attacker) const {
  return std::ranges::any_of(opponents_of(attacker), [&](Row victim) {
    return attack_output(attacker) > 0 ? attacks_on(attacker, victim, units_->position(victim)) > 0
                                       : reaches(*combat_, attacker, victim,
                                                 Fixed::thousandths(value(attacker, AttributeId::vision)));
  });
}

Score Scene::harm(Row victim, Score damage) const {
  const Score whole = life(victim);
  const Score lost = std::clamp<Score>(damage, 0, whole);
  const Score strength = times(output(victim), horizon());
  return (lost + multiply_divide(strength, lost, whole) + (lost == whole ? strength + typical_ : 0)) / 2;
}

Score likelihood(const Combat& combat, const Formula& condition, const FormulaScope& scope) {
  return condition ? static_cast<Score>(std::min<std::uint64_t>(
                         magnitude(evaluate_formula(combat, condition, scope)), whole_score))
                   : whole_score;
}

bool would_reach(const World& world, Row unit, Point at, Row other, std::optional<Fixed> range,
                 TerrainSet obstacles) {
  if (other == unit) return true;
  world.spend(work_cost::candidate);
  const Point there = world.units.position(other);
  if (range && !is_within(world, at, there, reach_of(world, unit, other, *range))) return false;
  return at == world.units.position(unit) ? has_line_to(world, unit, other, obstacles)
                                          : has_line_to(world, at, there, obstacles);
}

}  // namespace phalanx::sim
