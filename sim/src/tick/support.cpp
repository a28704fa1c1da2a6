#include "tick/support.hpp"

#include <algorithm>
#include <array>

#include "space/reach.hpp"
#include "space/selection.hpp"
#include "tick/orders.hpp"

namespace phalanx::sim {

void SupportChoices::list_needs() {
  const Rules& rules = world_->rules;
  const UnitId id = world_->units.id[unit_];
  const std::vector<AbilityId>& abilities = rules[world_->units.type[unit_]].abilities;
  const bool casts_by_itself =
      std::ranges::any_of(abilities, [&](AbilityId each) { return rules[each].automatic; });
  needs_.clear();
  for (const AbilityId each : abilities) {
    const AbilityDef& ability = rules[each];
    if (ability.needs_near == SelectorId::none || rules[ability.needs_near].at ||
        ability.automatic != casts_by_itself)
      continue;
    if (ability.cooldown == Duration::permanent()) {
      const auto [row, end] = world_->cooldowns.table().find_rows(std::array{number(id), number(each)});
      if (row == end || world_->cooldowns.ready_at[row] == Tick::never().count) continue;
    }
    const Search search{.reach = ability.target != SelectorId::none ? ability.range : std::nullopt};
    if (const std::optional<Fixed> distance = search_distance(*world_, ability.needs_near, {id, id}, search))
      needs_.push_back({ability.needs_near, *distance});
  }
}

bool SupportChoices::is_for(const Need& need, Row other) const {
  const Side side = world_->rules[need.selector].side;
  return side == Side::all ||
         (side == Side::allies) == (world_->units.team[other] == world_->units.team[unit_]);
}

bool SupportChoices::admits(const Need& need, Row other) const {
  const UnitId id = world_->units.id[unit_];
  return other != no_row &&
         could_select(*world_, need.selector, {id, id}, {.aims = true, .anywhere = true}, other);
}

Row SupportChoices::best_for(const Need& need, std::optional<Fixed> reach) const {
  const UnitId id = world_->units.id[unit_];
  const Search search{.reach = reach, .aims = true, .body = unit_, .anywhere = true, .wants_another = true};
  const List<Row> found = select_units(*world_, need.selector, {id, id}, search);
  return found.empty() ? no_row : found.front();
}

/// The first ability that has anyone to be cast on decides.
Row SupportChoices::first_needed() const {
  for (const Need& need : needs_) {
    const bool may_keep = admits(need, kept_);
    if (may_keep && reaches(*world_, unit_, kept_, need.distance)) return kept_;
    if (const Row near = best_for(need, need.distance); near != no_row) return near;
    // The nearest enemy is cheap to find, and changes as the battle moves.
    if (need.selector == SelectorId::nearest_enemy) return best_for(need, std::nullopt);
    if (may_keep) return kept_;
    if (const Row far = may_search_far(*world_, unit_) ? best_for(need, std::nullopt) : no_row; far != no_row)
      return far;
  }
  return no_row;
}

/// A healer that nobody needs yet keeps up with those who will.
Row SupportChoices::friend_to_follow() {
  const UnitTable& units = world_->units;
  const auto fights = [&](Row other) { return units.value(AttributeId::attack)[other] > Fixed{}; };
  if (std::ranges::none_of(needs_, [&](const Need& need) { return is_for(need, unit_); })) return no_row;
  if (kept_ != no_row && units.team[kept_] == units.team[unit_] && fights(kept_)) return kept_;
  if (!teams_with_fighters_) {
    std::uint64_t teams = 0;
    for (Row other = 0; other < units.rows(); ++other)
      teams |= fights(other) ? std::uint64_t{1} << world_->team_row(units.team[other]) : 0;
    teams_with_fighters_ = teams;
  }
  if ((*teams_with_fighters_ >> world_->team_row(units.team[unit_]) & 1U) == 0 ||
      !may_search_far(*world_, unit_))
    return no_row;
  return world_->finder_for(false).nearest(*world_, unit_, units.position(unit_), std::nullopt, Side::allies,
                                           std::cref(fights));
}

/// The shortest that an ability needs which could be cast on that unit now or, if none could, later.
std::optional<Fixed> SupportChoices::distance_for(Row other) const {
  std::optional<std::pair<bool, Fixed>> shortest;
  for (const Need& need : needs_) {
    if (!is_for(need, other)) continue;
    const std::pair candidate(!admits(need, other), need.distance);
    shortest = std::min(candidate, shortest.value_or(candidate));
  }
  return shortest ? std::optional(shortest->second) : std::nullopt;
}

std::pair<Row, Fixed> SupportChoices::choose(Row unit, Row forced) {
  const UnitTable& units = world_->units;
  if (!units.can_walk(unit) || (forced == no_row && units.order[unit] == Order::hold))
    return {forced, Fixed::highest()};
  unit_ = unit;
  kept_ = world_->row_of(units.target[unit]);
  list_needs();
  Row chosen = forced != no_row ? forced : first_needed();
  if (chosen == no_row) chosen = friend_to_follow();
  const Fixed keep = world_->rules[units.type[unit]].keep_distance;
  if (keep > Fixed{} && (chosen == no_row || units.team[chosen] == units.team[unit])) {
    if (const Row threat = nearest_in_reach(*world_, world_->finder_for(true), unit, keep); threat != no_row)
      return {threat, keep};
  }
  return {chosen, chosen != no_row ? distance_for(chosen).value_or(Fixed::highest()) : Fixed{}};
}

}  // namespace phalanx::sim
