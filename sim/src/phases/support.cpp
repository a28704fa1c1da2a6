#include "phases/support.hpp"

#include <algorithm>
#include <array>

#include "effects/selection.hpp"
#include "numbers/runs.hpp"
#include "phases/orders.hpp"
#include "space/distance.hpp"

namespace phalanx::sim {

void CasterPositioning::list_needs() {
  const Rules& rules = combat_->rules;
  const std::vector<AbilityId>& abilities = rules[combat_->units.type[unit_]].abilities;
  const bool casts_by_itself =
      std::ranges::any_of(abilities, [&](AbilityId each) { return rules[each].automatic; });
  needs_.clear();
  for (const AbilityId each : abilities) {
    if (rules[each].automatic == casts_by_itself) add_needs(each);
  }
  sort_stably_by(combat_->pool, needs_, [](const RangeNeed& need) { return !need.is_ready; });
}

void CasterPositioning::add_needs(AbilityId id) {
  const AbilityDef& ability = combat_->rules[id];
  const UnitTable& units = combat_->units;
  const UnitId self = units.id[unit_];
  if (ability.needs_near == SelectorId::none || combat_->rules[ability.needs_near].at) return;
  const auto [cooldown, end] = combat_->cooldowns.table().find_rows(std::array{number(self), number(id)});
  const bool can_pay = units.base(AttributeId::mana)[unit_] >= ability.mana;
  if (cooldown == end || combat_->cooldowns.ready_at[cooldown] == Tick::never().count ||
      (!can_pay && units.value(AttributeId::mana_regen)[unit_] <= Fixed{}))
    return;
  const SearchOptions search{.reach = ability.target != SelectorId::none ? ability.range : std::nullopt};
  const std::optional<Fixed> distance = search_distance(*combat_, ability.needs_near, {self, self}, search);
  if (!distance) return;
  // A short wait counts as none, or it would pace between its patient and the enemy with every cooldown.
  const Tick soon = combat_->now() + 3 * combat_->rules.catalog.tick_rate;
  const bool has_charge = ability.charges == 0 || combat_->cooldowns.charges[cooldown] > 0 ||
                          combat_->cooldowns.recharged_at[cooldown] <= soon.count;
  const bool is_ready = can_pay && has_charge && combat_->cooldowns.ready_at[cooldown] <= soon.count;
  RangeNeed need{ability.needs_near, *distance, is_ready, nullptr, distance == search.reach};
  if (ability.condition.reads(Formula::Party::other) && !ability.condition.rolls()) {
    needs_.push_back(need);
    needs_.back().condition = &ability.condition;
    // The condition may hold only from nearer, so with nobody who meets it the unit still goes for the
    // likeliest.
    need.is_ready = false;
  }
  needs_.push_back(need);
}

/// Twice a second is soon enough to notice who needs it.
bool CasterPositioning::looks_around() const {
  return combat_->is_due(unit_, (combat_->rules.catalog.tick_rate + 1) / 2);
}

bool CasterPositioning::is_for(const RangeNeed& need, Row other) const {
  return combat_->units.is_on_side(other, combat_->units.allegiance[unit_],
                                   combat_->rules[need.selector].side);
}

bool CasterPositioning::admits(const RangeNeed& need, Row other) const {
  const UnitId id = combat_->units.id[unit_];
  return other != no_row &&
         could_select(*combat_, need.selector, {id, id},
                      {.aims = true, .anywhere = true, .condition = need.condition}, other);
}

Row CasterPositioning::best_for(const RangeNeed& need, std::optional<Fixed> reach,
                                TerrainSet obstacles) const {
  const UnitId id = combat_->units.id[unit_];
  const SearchOptions search{.reach = reach,
                             .aims = true,
                             .body = unit_,
                             .anywhere = true,
                             .wants_another = true,
                             .condition = need.condition,
                             .obstacles = obstacles};
  const List<Row> found = select_units(*combat_, need.selector, {id, id}, search);
  return found.empty() ? no_row : found.front();
}

/// The first ability that has anyone to be cast on decides, and those that are ready come first.
Row CasterPositioning::first_needed() {
  const UnitTable& units = combat_->units;
  for (const RangeNeed& need : needs_) {
    const bool may_keep = admits(need, kept_);
    if (may_keep && reaches(*combat_, unit_, kept_, need.distance) && sees(*combat_, unit_, kept_))
      return kept_;
    if (const Row near = best_for(need, need.distance, obstacles_for(*combat_, unit_)); near != no_row)
      return near;
    const Selector& selector = combat_->rules[need.selector];
    if (selector.side == Side::enemies && !selector.filter && need.condition == nullptr) {
      takes_any_enemy_ = true;
      // On a map the way to one enemy may lead nearer to another.
      if (may_keep && combat_->board) return kept_;
      // Any enemy will do until one is in range, and the nearest is cheap to find.
      const Row nearest = combat_->space.finder_for(*combat_, true)
                              .nearest(*combat_, unit_, units.position(unit_), std::nullopt, Side::enemies);
      if (nearest != no_row) return nearest;
    } else if (may_keep) {
      return kept_;
    } else if (const bool far = may_search_far(*combat_, unit_); far || looks_around()) {
      const Row found =
          best_for(need, far ? std::nullopt : std::optional(units.value(AttributeId::vision)[unit_]));
      if (found != no_row) return found;
    }
  }
  return no_row;
}

/// A healer that nobody needs yet keeps up with those who will.
Row CasterPositioning::friend_to_follow() {
  const UnitTable& units = combat_->units;
  const auto fights = [&](Row other) { return units.value(AttributeId::attack)[other] > Fixed{}; };
  if (std::ranges::none_of(needs_, [&](const RangeNeed& need) { return is_for(need, unit_); })) return no_row;
  if (kept_ != no_row && units.are_allies(kept_, unit_) && fights(kept_)) return kept_;
  if (!teams_with_fighters_) {
    std::uint64_t teams = 0;
    for (Row other = 0; other < units.rows(); ++other)
      teams |= fights(other) ? std::uint64_t{1} << combat_->team_row(units.allegiance[other]) : 0;
    teams_with_fighters_ = teams;
  }
  if ((*teams_with_fighters_ >> combat_->team_row(units.allegiance[unit_]) & 1U) == 0 ||
      (!may_search_far(*combat_, unit_) && !looks_around()))
    return no_row;
  return combat_->space.finder_for(*combat_, false)
      .nearest(*combat_, unit_, units.position(unit_), std::nullopt, Side::allies, std::cref(fights));
}

/// The shortest among the abilities that could be cast on that unit now. With none, it waits at the longest.
std::optional<Fixed> CasterPositioning::distance_for(Row other) const {
  std::optional<Fixed> shortest_ready;
  std::optional<Fixed> longest;
  // A unit that may walk away is followed from a little nearer, so that it is still in the area on the next
  // tick.
  const Fixed lead = step_length(*combat_, combat_->units.value(AttributeId::move_speed)[other] * 2);
  for (const RangeNeed& need : needs_) {
    if (!is_for(need, other)) continue;
    const Fixed distance = need.is_range ? need.distance : std::max(need.distance - lead, Fixed{});
    longest = std::max(distance, longest.value_or(distance));
    if (need.is_ready && admits(need, other))
      shortest_ready = std::min(distance, shortest_ready.value_or(distance));
  }
  return shortest_ready ? shortest_ready : longest;
}

std::pair<Row, Fixed> CasterPositioning::choose(Row unit, Row forced) {
  const UnitTable& units = combat_->units;
  takes_any_enemy_ = false;
  if (!units.can_walk(unit) || (forced == no_row && units.order[unit] == Order::hold))
    return {forced, Fixed::highest()};
  unit_ = unit;
  kept_ = combat_->row_of(units.target[unit]);
  list_needs();
  Row chosen = forced != no_row ? forced : first_needed();
  if (chosen == no_row) chosen = friend_to_follow();
  const Fixed keep = combat_->rules[units.type[unit]].keep_distance;
  if (keep > Fixed{} && (chosen == no_row || units.are_allies(chosen, unit))) {
    if (const Row threat = nearest_in_reach(*combat_, combat_->space.finder_for(*combat_, true), unit, keep);
        threat != no_row)
      return {threat, keep};
  }
  return {chosen, chosen != no_row ? distance_for(chosen).value_or(Fixed::highest()) : Fixed{}};
}

}  // namespace phalanx::sim
