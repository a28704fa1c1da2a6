#include "phases/computer/appraisal.hpp"

#include "effects/held.hpp"
#include "effects/selection.hpp"
#include "space/distance.hpp"

namespace phalanx::sim {
namespace {

/// Effects that apply effects are followed this far.
constexpr std::int32_t deepest_appraisal = 3;

/// What a modifier would add to a value.
Score change_by(const Prospect& modifier, Score amount, Score value) {
  if (modifier.layer == Layer::add) return amount;
  return times(value, modifier.layer == Layer::percent ? amount / 100 : amount - whole_score);
}

}  // namespace

Score Appraisal::beats_of(const EffectDef& effect) const {
  const Score longest = 2 * scene_->horizon();
  const Score count = effect.duration.count * whole_score;
  Score beats = effect.duration == Duration::permanent() ? longest : count;
  if (effect.duration.unit == Duration::Unit::ticks) beats = count / combat_->rules.catalog.tick_rate;
  return std::min(beats, effect.until.is_empty() ? longest : scene_->horizon() / 2);
}

Score Appraisal::of_application(EffectId effect, Row holder, UnitId source, Score stacks,
                                std::int32_t depth) {
  const EffectDef& definition = combat_->rules[effect];
  is_understood_ = is_understood_ || !definition.prospects.empty();
  if (depth > deepest_appraisal || stacks < whole_score ||
      (suppressed_tags(*combat_, holder) & definition.tags).any())
    return 0;
  Holding holding{effect, holder, source, stacks, beats_of(definition), true, depth};
  bool is_held = false;
  Score time_left = 0;
  for_each_held(
      *combat_, holder,
      [&](EffectId held) { return held == effect && definition.stacking != Stacking::independent; },
      [&](Row row) {
        const bool is_shared = !definition.per_source || combat_->effects.source[row] == source;
        if (!is_shared || combat_->effects.stacks[row] < definition.max_stacks) return;
        is_held = true;
        time_left = definition.extends ? 0 : time_remaining(*combat_, {.row = row}).raw;
      });
  if (is_held && (definition.stacking == Stacking::none || definition.stacking == Stacking::stack)) return 0;
  holding.beats = std::max<Score>(holding.beats - time_left, 0);
  return of_holding(holding);
}

Score Appraisal::of_ground(Point at) {
  const Row unit = scene_->unit();
  const Team team = units_->allegiance[unit];
  const auto of_field = [&](EffectId effect, UnitId source = UnitId::none) {
    const bool counts =
        effect != EffectId::none && (suppressed_tags(*combat_, unit) & combat_->rules[effect].tags).none();
    return counts ? of_holding({.effect = effect,
                                .holder = unit,
                                .source = source,
                                .beats = scene_->horizon(),
                                .is_fresh = false})
                  : 0;
  };
  Score worth = 0;
  if (const Board* board = combat_->board.get())
    worth += of_field(board->map()[board->at(board->cell_at(at, combat_->facing_of(team)))].effect);
  for (const ZoneDef& zone : combat_->rules.zones) {
    if (!combat_->spend(1) || !scene_->has_time()) break;
    if (zone.is_active(combat_->now()) && (zone.team == Team::none || zone.team == team) &&
        zone.is_within(at, {}))
      worth += of_field(zone.effect);
  }
  const ZoneTable& left = combat_->zones;
  for (Row zone = 0; zone < left.rows() && combat_->spend(1) && scene_->has_time(); ++zone) {
    if ((!combat_->has_fog() || (left.seen_by[zone] & sight_bit(team)) != 0) &&
        units_->is_on_side(unit, left.team[zone], static_cast<Side>(left.side[zone])) &&
        is_within(*combat_, {left.x[zone], left.y[zone]}, at, left.radius[zone]))
      worth += of_field(left.effect[zone], left.source[zone]);
  }
  return worth;
}

Score Appraisal::of_exertion(bool attacks, bool spends_ap) {
  const EffectTable& effects = combat_->effects;
  Score worth = 0;
  const auto passes = [&](EffectId effect) { return combat_->rules[effect].duration.is_counted(); };
  for_each_in_force(*combat_, scene_->unit(), passes, [&](Row row) {
    for (const Prospect& prospect : combat_->rules[effects.effect[row]].prospects) {
      const Frequency& when = prospect.frequency;
      const bool is_raised =
          (attacks && (when.on.has(Signal::before_attack) || when.on.has(Signal::after_attack))) ||
          (spends_ap && when.on.has(Signal::decrease) && when.attribute == AttributeId::ap);
      if (!is_raised || !scene_->has_time()) continue;
      worth += of_prospect(prospect, {.effect = effects.effect[row],
                                      .holder = scene_->unit(),
                                      .source = effects.source[row],
                                      .stacks = effects.stacks[row] * whole_score,
                                      .is_one_event = true});
    }
  });
  return worth;
}

Score Appraisal::of_own_actions(const AbilityDef& ability, Row target) {
  is_understood_ = is_understood_ || !ability.prospects.empty();
  Score worth = 0;
  for (const Prospect& prospect : ability.prospects) {
    if (!combat_->spend(work_cost::call) || !scene_->has_time()) break;
    worth += of_prospect(prospect,
                         {.holder = scene_->unit(), .source = units_->id[scene_->unit()], .target = target});
  }
  return worth;
}

Score Appraisal::of_zone(const Prospect& zone, const Holding& holding, const FormulaScope& scope) {
  const Row centre = holding.target != no_row ? holding.target : holding.holder;
  const Fixed radius = Fixed::thousandths(evaluate_formula(*combat_, zone.zone_radius, scope));
  Score worth = 0;
  for (const List<Row>* rows : {&scene_->friends(), &scene_->enemies()}) {
    for (const Row unit : *rows) {
      if (holding.depth >= deepest_appraisal ||
          !units_->is_on_side(unit, units_->allegiance[scene_->unit()], zone.side) ||
          !is_within(*combat_, units_->position(centre), units_->position(unit), radius))
        continue;
      worth += of_holding({.effect = EffectId{zone.subject},
                           .holder = unit,
                           .source = holding.source,
                           .beats = scene_->horizon() / 2,
                           .depth = holding.depth + 1});
    }
  }
  return worth;
}

Score Appraisal::of_form(Row holder, UnitTypeId form, Score beats) const {
  Score worth = 0;
  for (const auto& [attribute, amount] : combat_->rules[form].overrides) {
    if (!is_resource(attribute))
      worth += of_change(holder, attribute, amount.wide() - scene_->value(holder, attribute), beats);
  }
  return worth;
}

Score Appraisal::of_holding(const Holding& holding) {
  Score worth = 0;
  for (const Prospect& prospect : combat_->rules[holding.effect].prospects) {
    if (!combat_->spend(work_cost::call) || !scene_->has_time()) break;
    worth += of_prospect(prospect, holding);
  }
  return times(worth, whole_score);
}

Score Appraisal::of_prospect(const Prospect& prospect, const Holding& holding) {
  // Nobody knows yet who the other party of an event will be, and the nearest opponent is the best guess.
  const List<Row>& opponents = scene_->opponents_of(holding.holder);
  FormulaScope scope{.holder = units_->id[holding.holder],
                     .source = holding.source,
                     .inputs = {opponents.empty() ? UnitId::none : units_->id[opponents.front()],
                                Fixed::thousandths(scene_->typical() / 2)},
                     .stacks = Fixed::thousandths(holding.stacks),
                     .remaining = Fixed::thousandths((holding.beats + whole_score) / 2)};
  if (holding.target != no_row) {
    scope.inputs.other = units_->id[holding.target];
    scope.spot = units_->position(holding.target);
  }
  const Score odds = likelihood(*combat_, prospect.condition, scope);
  if (odds == 0) return 0;
  if (prospect.zone_radius) return times(of_zone(prospect, holding, scope), odds);
  List<Row> recipients(combat_->pool);
  if (prospect.selector != SelectorId::none) {
    recipients = select_units(*combat_, prospect.selector, scope);
  } else if (const Row party = combat_->row_of(scope.unit(*combat_, prospect.to)); party != no_row) {
    recipients.push_back(party);
  }
  Score worth = 0;
  for (const Row recipient : recipients) {
    if (!scene_->has_time()) break;
    scope.inputs.it = units_->id[recipient];
    ++scope.inputs.nth;
    worth += for_the_team(recipient, for_recipient(prospect, holding, recipient, scope));
  }
  return times(worth, odds);
}

Score Appraisal::for_recipient(const Prospect& prospect, const Holding& holding, Row recipient,
                               const FormulaScope& scope) {
  using Kind = Prospect::Kind;
  Score amount = prospect.kind != Kind::rewrite_hits
                     ? Fixed::thousandths(evaluate_formula(*combat_, prospect.amount, scope)).raw
                     : 0;
  if (prospect.per_stack && prospect.layer != Layer::multiply) amount = times(amount, holding.stacks);
  // What takes time counts for less, since the fight may be over or the effect gone by then.
  const Score beats = holding.beats * 2 / 3;
  Score count =
      (holding.is_fresh ? prospect.frequency.once.raw : 0) + times(prospect.frequency.per_second.raw, beats);
  if (holding.is_one_event) count = whole_score;
  const Score beats_that_matter = times(beats, urgency(recipient, holding));
  switch (prospect.kind) {
    case Kind::damage:
      return of_damage(
          recipient,
          times(scene_->hit(holding.source, recipient, amount, DamageTypeId{prospect.subject}), count));
    case Kind::heal: return of_healing(recipient, times(amount, count));
    case Kind::add: return of_adding(recipient, AttributeId{prospect.subject}, times(amount, count));
    case Kind::apply: {
      const Score worth =
          of_application(EffectId{prospect.subject}, recipient, holding.source, amount, holding.depth + 1);
      return times(for_the_team(recipient, worth), std::min(count, 2 * whole_score));
    }
    case Kind::remove: return of_removing(prospect.tags, recipient, holding.depth + 1);
    case Kind::summon:
      return times(times(amount, count),
                   times(scene_->typical(), times(scene_->horizon() / 2, urgency(recipient, holding))));
    case Kind::shield:
      return of_saving(recipient, std::min(amount, times(scene_->exposure(recipient), holding.beats)));
    case Kind::modifier: {
      const AttributeId attribute{prospect.subject};
      return of_change(recipient, attribute, change_by(prospect, amount, scene_->value(recipient, attribute)),
                       beats_that_matter);
    }
    case Kind::control:
      return times(of_control(recipient, static_cast<std::uint32_t>(prospect.subject)), beats_that_matter);
    case Kind::taunt: return -times(scene_->output(recipient) / 4, beats_that_matter);
    case Kind::form: return of_form(recipient, UnitTypeId{prospect.subject}, beats_that_matter);
    case Kind::conversion:
      return scene_->is_friend(recipient) ? 0 : -times(2 * scene_->output(recipient), beats_that_matter);
    case Kind::rewrite_hits: return times(of_rewriting_hits(prospect, recipient, scope), beats);
  }
  return 0;
}

Score Appraisal::urgency(Row holder, const Holding& holding) const {
  if (scene_->can_strike(holder)) return whole_score;
  const bool lasts = holding.is_fresh && holding.beats >= 2 * scene_->horizon();
  return lasts || !scene_->is_friend(holder) || scene_->exposure(holder) > 0 ? whole_score / 2 : 0;
}

Score Appraisal::of_damage(Row victim, Score damage) {
  kills_ = kills_ || (!scene_->is_friend(victim) && damage >= scene_->life(victim));
  return -scene_->harm(victim, damage);
}

Score Appraisal::of_saving(Row unit, Score amount) const {
  // Hit points are worth to a unit what they would cost it, short of its life.
  const Score full = std::max<Score>(scene_->value(unit, AttributeId::max_hp), 1);
  const Score strength = times(scene_->output(unit), scene_->horizon());
  return (amount + times(strength, part_of(amount, (scene_->life(unit) + full) / 2))) / 2;
}

Score Appraisal::of_healing(Row patient, Score amount) {
  const Score fits =
      std::clamp<Score>(scene_->value(patient, AttributeId::max_hp) - scene_->base(patient, AttributeId::hp),
                        0, std::max<Score>(amount, 0));
  waste_ += of_saving(patient, std::max<Score>(amount - fits, 0));
  return of_saving(patient, fits);
}

Score Appraisal::of_adding(Row recipient, AttributeId attribute, Score amount) {
  if (attribute == AttributeId::hp)
    return amount > 0 ? of_healing(recipient, amount) : of_damage(recipient, -amount);
  const AttributeDef& limits = combat_->rules[attribute];
  const bool is_a_store =
      is_resource(attribute) ||
      (attribute > AttributeId::radius && limits.max < Fixed::highest() && limits.min > Fixed::lowest());
  if (!is_a_store) return of_change(recipient, attribute, amount, scene_->horizon());

  // A game's own attribute that has limits is taken for a store such as food: good to have, and the more so
  // the emptier it is.
  const Score least = is_resource(attribute) ? 0 : limits.min.raw;
  const Score size =
      (is_resource(attribute) ? scene_->value(recipient, maximum_of(attribute)) : limits.max.raw) - least;
  const Score held =
      std::clamp<Score>(scene_->base(recipient, attribute) - least, 0, std::max<Score>(size, 0));
  const Score fits = std::max(std::min(amount, size - held), -held);
  const Score need = part_of(size - held, size);
  Score full_worth = times(scene_->value(recipient, AttributeId::max_hp), 4 * times(need, need));
  if (is_resource(attribute))
    full_worth = attribute == AttributeId::ap ? scene_->output(recipient)
                                              : times(scene_->typical(), scene_->horizon());
  waste_ += times(full_worth, part_of(std::max<Score>(amount - fits, 0), size));
  return times(full_worth, part_of(fits, size));
}

Score Appraisal::of_removing(const Tags& tags, Row holder, std::int32_t depth) {
  if (depth > deepest_appraisal) return 0;
  const EffectTable& effects = combat_->effects;
  Score worth = 0;
  for_each_dispellable(*combat_, holder, tags, [&](Row row) {
    if (effects.has(row, InstanceFlag::suppressed)) return;
    const Score beats = std::min<Score>(time_remaining(*combat_, {.row = row}).raw, 2 * scene_->horizon());
    worth -= of_holding({effects.effect[row], holder, effects.source[row], effects.stacks[row] * whole_score,
                         beats, false, depth});
  });
  return for_the_team(holder, worth);
}

Score Appraisal::of_change(Row holder, AttributeId attribute, Score change, Score beats) const {
  using enum AttributeId;
  const Score before = scene_->value(holder, attribute);
  const Score part = part_of(change, std::max<Score>(static_cast<Score>(magnitude(before)), 1));
  const Score strength = times(std::max(scene_->output(holder), scene_->typical() / 4), beats);
  switch (attribute) {
    case attack:
    case attack_speed:
    case max_ap: return times(strength, part);
    case attack_ap: return -times(strength, part);
    case max_hp: return beats > 0 ? change / 4 : 0;
    case hp_regen: return times(change, beats) / 2;
    case armor:
    case resist: return times(times(scene_->exposure(holder), beats), part) / 4;
    case cooldown_scale:
    case duration_taken:
    case move_ap: return -times(strength, part) / 4;
    case radius: return 0;
    case vision: return times(strength, part) / 16;
    default: return times(strength, part) / 4;
  }
}

Score Appraisal::of_control(Row holder, std::uint32_t blocks) const {
  const auto takes = [&](Control control) { return (blocks & ~units_->blocked[holder] & bit(control)) != 0; };
  const Score strength = scene_->output(holder);
  const bool casts = !combat_->rules[units_->type[holder]].abilities.empty();
  Score worth = takes(Control::targeting) ? of_saving(holder, scene_->exposure(holder)) : 0;
  if (takes(Control::act)) return worth - strength;
  if (takes(Control::move)) worth -= strength / 4;
  if (takes(Control::cast) && casts) worth -= scene_->typical() / 2;
  return worth;
}

Score Appraisal::of_rewriting_hits(const Prospect& prospect, Row holder, FormulaScope scope) const {
  const Row attacker = combat_->row_of(scope.inputs.other);
  if (attacker != no_row)
    scope.inputs.amount =
        std::max(scope.inputs.amount, Fixed::thousandths(scene_->value(attacker, AttributeId::attack)));
  const Score before = scope.inputs.amount.raw;
  const Score stopped =
      part_of(before - Fixed::thousandths(evaluate_formula(*combat_, prospect.amount, scope)).raw, before);
  return times(of_saving(holder, scene_->exposure(holder)), stopped);
}

}  // namespace phalanx::sim
