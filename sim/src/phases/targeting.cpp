#include "effects/departed.hpp"
#include "effects/held.hpp"
#include "effects/selection.hpp"
#include "phases/orders.hpp"
#include "phases/pursuit.hpp"
#include "phases/steering.hpp"
#include "phases/support.hpp"
#include "space/distance.hpp"

namespace phalanx::sim {
namespace {

/// The target of a unit whose type has a selector for it.
class TargetChooser {
 public:
  TargetChooser(const Combat& combat, Row unit)
      : combat_(&combat),
        units_(&combat.units),
        unit_(unit),
        type_(&combat.rules[combat.units.type[unit]]),
        scope_{combat.units.id[unit], combat.units.id[unit]},
        kept_(combat.row_of(combat.units.target[unit])) {}

  TargetChange make() {
    SearchOptions in_sight{
        .aims = true, .body = unit_, .obstacles = obstacles_to_aim(*combat_, type_->projectile_speed)};
    if (!combat_->rules[type_->target].within) in_sight.reach = units_->value(AttributeId::vision)[unit_];
    const Fixed range = units_->value(AttributeId::range)[unit_];
    SearchOptions in_range = in_sight;
    in_range.reach = std::min(range, in_sight.reach.value_or(range));

    const bool cannot_close = !may_close_in(*units_, unit_) || has_just_stalled(*combat_, unit_);
    Row target = cannot_close ? pick(in_range) : no_row;
    if (target == no_row && units_->order[unit_] != Order::hold) target = pick(in_sight);
    if (target != no_row) return {unit_, target};
    target = pick_unseen(range);
    return {unit_, target, target != no_row};
  }

 private:
  bool admits(const SearchOptions& search, Row other) {
    return other != no_row && could_select(*combat_, type_->target, scope_, search, other);
  }

  Row best(const SearchOptions& search) {
    const List<Row> found = select_units(*combat_, type_->target, scope_, search);
    return found.empty() ? no_row : found.front();
  }

  Row pick(const SearchOptions& search) {
    const bool thinks_again = type_->retarget_ticks > 0 && combat_->now().count % type_->retarget_ticks == 0;
    return !thinks_again && admits(search, kept_) ? kept_ : best(search);
  }

  /// A unit that sees nobody picks the enemy that it was after, whoever hurt it, or one that it would attack
  /// if it saw it.
  Row pick_unseen(Fixed range) {
    const bool closes = may_close_in(*units_, unit_);
    const SearchOptions anywhere{
        .reach = closes ? std::nullopt : std::optional(range), .aims = true, .body = unit_, .anywhere = true};
    // On a map the way to an enemy may lead out of sight of it, and a unit that chose again would turn back.
    const bool keeps_on =
        combat_->board || (units_->has(unit_, UnitFlag::pursuing) && !has_just_stalled(*combat_, unit_));
    if (keeps_on && admits(anywhere, kept_)) return kept_;
    if (const Row attacker = last_attacker(*combat_, unit_); admits(anywhere, attacker)) return attacker;
    if (!closes) return no_row;
    if (combat_->rules[type_->target].filter)
      return may_search_far(*combat_, unit_) ? best(anywhere) : no_row;
    // With no filter any enemy will do. On an open field, marching finds one.
    return combat_->board ? nearest_anywhere(*combat_, combat_->space.finder_for(*combat_, true), unit_)
                          : no_row;
  }

  const Combat* combat_;
  const UnitTable* units_;
  Row unit_;
  const UnitDef* type_;
  FormulaScope scope_;
  Row kept_;
};

/// The row of the latest instance that makes a unit walk, or `no_row`.
Row driving_instance(const World& world, Row unit) {
  if (!world.rules.hooks.has(Hook::drive)) return no_row;
  const EffectTable& effects = world.effects;
  Row latest = no_row;
  const auto drives = [&](EffectId effect) { return world.rules[effect].hooks.has(Hook::drive); };
  for_each_in_force(world, unit, drives, [&](Row row) {
    if (latest == no_row || effects.refreshed_tick[row] > effects.refreshed_tick[latest]) latest = row;
  });
  return latest;
}

Walk forced_walk(const World& world, Row unit, Row instance) {
  const UnitId source = world.effects.source[instance];
  const Row row = world.row_of(source);
  const std::optional<Point> from = last_position(world, source);
  if (!from || row == unit) return {};
  if (world.rules[world.effects.effect[instance]].walk == Way::toward) {
    if (row == no_row || reaches(world, unit, row, {})) return {};
    return {.unit = unit, .target = row, .goal = *from, .stop = touching_distance(world, unit, row)};
  }
  const Fixed further = world.units.value(AttributeId::move_speed)[unit] + world.metric.cell_size;
  const std::optional<Point> goal = retreat_point(
      world, unit, *from, Fixed::thousandths(distance(world, world.units.position(unit), *from)) + further);
  return goal ? Walk{.unit = unit, .goal = *goal, .retreats = true} : Walk{};
}

}  // namespace

Row forced_target(const World& world, Row unit) {
  if (!world.rules.hooks.has(Hook::compel)) return no_row;
  Row forced = no_row;
  Tick latest{-1};
  const auto compels = [&](EffectId effect) { return world.rules[effect].hooks.has(Hook::compel); };
  for_each_in_force(world, unit, compels, [&](Row row) {
    const Row source = world.row_of(world.effects.source[row]);
    if (source == no_row || source == unit || world.units.is_blocked(source, Control::targeting) ||
        world.effects.refreshed_tick[row] <= latest)
      return;
    forced = source;
    latest = world.effects.refreshed_tick[row];
  });
  return forced;
}

void choose_special_targets(Combat& combat, SteeringModes& modes) {
  if (modes.bits.empty()) return;
  const Lull lull(combat);
  const UnitTable& units = combat.units;
  modes.stand_offs.resize(units.rows());
  if (combat.rules.hooks.has(Hook::drive)) modes.forced_walks.resize(units.rows());
  CasterPositioning support(combat);
  for (Row unit = 0; unit < units.rows(); ++unit) {
    if (const Row instance = driving_instance(combat, unit); instance != no_row) {
      modes.bits[unit] |= bit(SteeringMode::driven);
      modes.forced_walks[unit] = forced_walk(combat, unit, instance);
      continue;
    }
    TargetChange choice{unit, forced_target(combat, unit)};
    std::uint32_t& mode = modes.bits[unit];
    if (choice.target != no_row) {
      mode |= bit(SteeringMode::forced);
    } else if (obeys_an_order(combat, unit)) {
      continue;
    }
    if (only_casts(combat, unit)) {
      std::tie(choice.target, modes.stand_offs[unit]) = support.choose(unit, choice.target);
      mode |= bit(SteeringMode::supporting) | (support.takes_any_enemy() ? bit(SteeringMode::any_enemy) : 0);
    } else if (choice.target == no_row) {
      if (combat.rules[units.type[unit]].target == SelectorId::none) continue;
      choice = TargetChooser(combat, unit).make();
      if (choice.pursues && choice.target != last_attacker(combat, unit))
        mode |= bit(SteeringMode::searching);
    }
    set_target(combat, choice);
    mode |= bit(SteeringMode::aimed);
  }
}

}  // namespace phalanx::sim
