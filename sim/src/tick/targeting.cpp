#include "tick/targeting.hpp"

#include "effects/held.hpp"
#include "space/selection.hpp"
#include "tick/orders.hpp"
#include "tick/support.hpp"

namespace phalanx::sim {
namespace {

/// The target of a unit whose type has a selector for it.
class TargetChoice {
 public:
  TargetChoice(World& world, Row unit)
      : world_(&world),
        units_(&world.units),
        unit_(unit),
        type_(&world.rules[world.units.type[unit]]),
        scope_{world.units.id[unit], world.units.id[unit]},
        kept_(world.row_of(world.units.target[unit])) {}

  Retarget make() {
    Search in_sight{.aims = true, .body = unit_};
    if (!world_->rules[type_->target].within) in_sight.reach = units_->value(AttributeId::vision)[unit_];
    const Fixed range = units_->value(AttributeId::range)[unit_];
    Search in_range = in_sight;
    in_range.reach = std::min(range, in_sight.reach.value_or(range));

    const bool cannot_close = !may_close_in(*units_, unit_) || has_just_stalled(*world_, unit_);
    Row target = cannot_close ? pick(in_range) : no_row;
    if (target == no_row && units_->order[unit_] != Order::hold) target = pick(in_sight);
    if (target != no_row) return {unit_, target};
    target = pick_unseen(range);
    return {unit_, target, target != no_row};
  }

 private:
  bool admits(const Search& search, Row other) {
    return other != no_row && could_select(*world_, type_->target, scope_, search, other);
  }

  Row best(const Search& search) {
    const List<Row> found = select_units(*world_, type_->target, scope_, search);
    return found.empty() ? no_row : found.front();
  }

  Row pick(const Search& search) {
    const bool thinks_again = type_->retarget_ticks > 0 && world_->now().count % type_->retarget_ticks == 0;
    return !thinks_again && admits(search, kept_) ? kept_ : best(search);
  }

  /// With nobody in sight: the one that it was after, whoever hurt it, or one that it would attack if it saw
  /// it.
  Row pick_unseen(Fixed range) {
    const bool closes = may_close_in(*units_, unit_);
    const Search anywhere{
        .reach = closes ? std::nullopt : std::optional(range), .aims = true, .body = unit_, .anywhere = true};
    if (units_->has(unit_, UnitFlag::pursuing) && !has_just_stalled(*world_, unit_) &&
        admits(anywhere, kept_))
      return kept_;
    if (const Row attacker = last_attacker(*world_, unit_); admits(anywhere, attacker)) return attacker;
    // With no filter any enemy will do, and marching finds one.
    return closes && world_->rules[type_->target].filter && may_search_far(*world_, unit_) ? best(anywhere)
                                                                                           : no_row;
  }

  World* world_;
  const UnitTable* units_;
  Row unit_;
  const UnitDef* type_;
  Scope scope_;
  Row kept_;
};

}  // namespace

Row forced_target(World& world, Row unit) {
  if (!world.rules.hooks.has(Hook::compel)) return no_row;
  Row forced = no_row;
  Tick latest{-1};
  const auto compels = [&](EffectId effect) { return world.rules[effect].hooks.has(Hook::compel); };
  for_each_in_force(world, unit, compels, [&](Row row) {
    const Row source = world.row_of(world.effects.source[row]);
    if (source == no_row || world.units.team[source] == world.units.team[unit] ||
        world.units.is_blocked(source, Control::targeting) || world.effects.refreshed_tick[row] <= latest)
      return;
    forced = source;
    latest = world.effects.refreshed_tick[row];
  });
  return forced;
}

void choose_special_targets(World& world) {
  Intents& intents = world.intents;
  if (intents.conduct.empty()) return;
  UnitTable& units = world.units;
  intents.stand_offs.resize(units.rows());
  SupportChoices support(world);
  for (Row unit = 0; unit < units.rows(); ++unit) {
    Retarget choice{unit, forced_target(world, unit)};
    std::uint32_t& conduct = intents.conduct[unit];
    if (choice.target != no_row) {
      conduct |= bit(Conduct::forced);
    } else if (obeys_an_order(world, unit)) {
      continue;
    }
    if (only_casts(world, unit)) {
      std::tie(choice.target, intents.stand_offs[unit]) = support.choose(unit, choice.target);
      conduct |= bit(Conduct::supporting);
    } else if (choice.target == no_row) {
      if (world.rules[units.type[unit]].target == SelectorId::none) continue;
      choice = TargetChoice(world, unit).make();
      if (choice.pursues && choice.target != last_attacker(world, unit)) conduct |= bit(Conduct::searching);
    }
    set_target(units, choice);
    conduct |= bit(Conduct::aimed);
  }
}

}  // namespace phalanx::sim
