#include "effects/waves.hpp"
#include "phases/abilities.hpp"
#include "phases/order_queues.hpp"
#include "phases/orders.hpp"
#include "phases/phases.hpp"
#include "phases/projectiles.hpp"
#include "phases/steering.hpp"
#include "space/navigation.hpp"
#include "space/walking.hpp"

namespace phalanx::sim {
namespace {

// Regeneration comes last, so that a unit that is full and that nothing is about to touch can be passed over.
void regenerate(Combat& combat, AttributeId resource, AttributeId rate) {
  const UnitTable& units = combat.units;
  const Column<Fixed>& rates = units.value(rate);
  if (rates.is_all({})) return;
  List<bool> touched(combat.pool);
  for (Row unit = 0, rows = units.rows(); unit < rows; ++unit) {
    if (rates[unit] == Fixed{}) continue;
    if (touched.empty()) {
      touched.resize(rows);
      for (const Action& action : combat.waves.next) touched[action.target] = true;
    }
    const bool full = units.base(resource)[unit] >= units.value(maximum_of(resource))[unit];
    if (full && rates[unit] > Fixed{} && !touched[unit]) continue;
    const Fixed share =
        rate_share(rates[unit], Duration::ticks(1), combat.now().count, combat.rules.catalog.tick_rate);
    actor_for(combat, unit, Cause::pulse).add(units.id[unit], resource, share);
  }
}

// `before_attack` is heard first, so that a window that it opens counts for this attack.
void launch_attacks(Combat& combat, std::span<const Attack> attacks, ProjectileChanges& projectile_changes) {
  const UnitTable& units = combat.units;
  for (const auto [attacker, target] : attacks) {
    raise(combat, {attacker, {Signal::before_attack, Cause::attack, units.id[target]}});
  }
  deliver_signals(combat);

  for (const auto [attacker, target] : attacks) {
    const UnitId source = units.id[attacker];
    const UnitId victim = units.id[target];
    const UnitDef& type = combat.rules[units.type[attacker]];
    combat.log({.kind = EventKind::attack, .cause = Cause::attack, .source = source, .target = victim});
    shoot(combat, projectile_changes,
          {source, victim, AbilityId::none, units.position(target),
           units.value(AttributeId::attack)[attacker], units.type[attacker]},
          type.projectile_speed);
    raise(combat, {attacker, {Signal::after_attack, Cause::attack, victim}});
  }
}

bool has_news(const World& world) {
  const Hooks& hooks = world.rules.hooks;
  if (!hooks.has(Signal::moved) && !hooks.has(Signal::spawn) && !hooks.has(Signal::rise)) return false;
  const UnitTable& units = world.units;
  return std::ranges::any_of(std::views::iota(Row{0}, units.rows()), [&](Row unit) {
    return units.moved[unit] > Fixed{} || units.has(unit, UnitFlag::just_spawned) ||
           units.has(unit, UnitFlag::just_rose);
  });
}

/// Units move and arrive at commit, when it is too late for a wave, so their triggers hear of it now.
void raise_news(Combat& combat) {
  if (!has_news(combat)) return;
  UnitTable& units = combat.units;
  for (Row unit = 0; unit < units.rows(); ++unit) {
    if (units.has(unit, UnitFlag::just_spawned)) raise(combat, {unit, {Signal::spawn}});
    if (units.has(unit, UnitFlag::just_rose)) raise(combat, {unit, {Signal::rise}});
    if (units.moved[unit] > Fixed{})
      raise(combat, {unit, {.signal = Signal::moved, .amount = units.moved[unit]}});
    units.flags.set(unit, units.flags[unit] & ~(bit(UnitFlag::just_spawned) | bit(UnitFlag::just_rose)));
    units.moved.set(unit, {});
  }
}

void note_who_steps(const World& world, Space& space) {
  space.steps_itself.resize(world.units.rows());
  for (Row unit = 0; unit < world.units.rows(); ++unit)
    space.steps_itself[unit] = space.moves[unit] != world.units.position(unit);
}

void follow_routes(Combat& combat) {
  const List<Row> arrived = navigate(combat, combat.space);
  go_round_obstacles(combat, combat.space);
  for (const Row unit : arrived) give_order(combat, unit, Order::none);
}

}  // namespace

void begin_round(Combat& combat, Intents& intents) {
  combat.begin_round();
  combat.clear_round();
  intents.commands.commanded.clear();
  intents.commands.busy_casters.clear();
  intents.commands.used_up_items.clear();
  intents.attacks.clear();
  intents.projectile_changes.shots.clear();
  intents.projectile_changes.spent.clear();
  intents.projectile_changes.pierced.clear();
  recharge(combat);
  const Rules& rules = combat.rules;
  if (!rules.abilities.empty() || rules.selects_targets || rules.hooks.has(Hook::compel) ||
      rules.hooks.has(Hook::drive) || rules.converts)
    intents.modes.bits.assign(combat.units.rows(), 0);
}

void follow_commands(Combat& combat, Intents& intents) {
  raise_news(combat);
  update_auras_and_zones(combat, intents.commands.commanded);
  // In a turn nobody can answer in between, so an arrow flies on as it would between orders a tick apart.
  if (combat.rules.catalog.turns) fly_projectiles(combat, intents.projectile_changes);
  launch_attacks(combat, intents.attacks, intents.projectile_changes);
}

void catch_up(Combat& combat, Intents& intents) {
  List<Row> transformed(combat.pool);
  for (const UnitId unit : combat.drafts.awaiting_passives) transformed.push_back(combat.row_of(unit));
  const bool hears_news = combat.rules.catalog.turns && has_news(combat);
  if (!combat.is_overloaded() && (hears_news || !transformed.empty())) {
    begin_round(combat, intents);
    if (hears_news) raise_news(combat);
    if (!transformed.empty()) update_auras_and_zones(combat, transformed);
    run_waves(combat);
    settle(combat);
    commit(combat, intents.commands, intents.projectile_changes);
  }
  combat.drafts.awaiting_passives.clear();
}

void decide(Combat& combat, Intents& intents) {
  raise_news(combat);
  advance_casts(combat, intents);
  if (!combat.rules.catalog.turns) {
    steer_attack_moves(combat);
    cast_automatically(combat, intents);
    choose_special_targets(combat, intents.modes);
    if (!combat.on_cells()) combat.space.separation.note_bodies(combat);
    plan_steering(combat, intents.modes, combat.space, intents.steering);
    if (!combat.board) go_round_obstacles(combat, combat.space);
    write_steering(combat, intents.steering, intents.attacks);
    if (combat.board) follow_routes(combat);
    if (combat.rules.hooks.has(Signal::moved) && !combat.on_cells()) note_who_steps(combat, combat.space);
  }
}

void queue_first_wave(Combat& combat, Intents& intents) {
  update_auras_and_zones(combat);
  pulse_by_tick(combat);
  fly_projectiles(combat, intents.projectile_changes);
  launch_attacks(combat, intents.attacks, intents.projectile_changes);
  regenerate(combat, AttributeId::hp, AttributeId::hp_regen);
  regenerate(combat, AttributeId::mana, AttributeId::mana_regen);
}

}  // namespace phalanx::sim
