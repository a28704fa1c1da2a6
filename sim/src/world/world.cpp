#include "world/world.hpp"

#include <algorithm>
#include <numeric>

#include "numbers/arithmetic.hpp"

namespace phalanx::sim {

std::uint64_t World::seed_of(Team team) const {
  const Row row = team_row(team);
  return std::uint64_t{static_cast<std::uint32_t>(teams.seed_high[row])} << 32U |
         static_cast<std::uint32_t>(teams.seed_low[row]);
}

std::uint64_t World::source_rank(Team own, UnitId unit) const {
  if (unit == UnitId::none) return std::uint64_t{limits::max_teams} << 32U;
  const Row theirs = team_row(team_of(unit));
  const Row ours = team_row(own);
  const Row steps = theirs >= ours ? theirs - ours : theirs + teams.rows() - ours;
  return std::uint64_t{steps} << 32U | static_cast<std::uint32_t>(roster.place[roster_row(unit)]);
}

std::int64_t World::starting_units() const {
  std::int64_t total = 0;
  for (Row team = 0; team < teams.rows(); ++team) total += teams.starting_units[team];
  return total;
}

Team World::opening_team() const {
  for (Row team = 0; team < teams.rows(); ++team) {
    if (teams.id[team] >= rules.settings.first_team) return teams.id[team];
  }
  return teams.id[0];
}

bool World::some_cannot_be_targeted() const {
  return (rules.blocks & bit(Control::targeting)) != 0 && !units.blocked.is_all(0);
}

void World::add_to_report(const Event& event, InstanceRef instance) {
  report.events.push_back(event);
  if (instance.row != no_row) {
    report.events.back().effect_uid = effects.uid[instance.row];
  } else if (instance.draft != no_row) {
    events_awaiting_uid.emplace_back(report.events.size() - 1, instance.draft);
  }
}

void World::count_refusal(Limit limit, UnitId target, EffectId effect, std::int32_t count) {
  Column<std::int32_t>& counter =
      limit == Limit::reactions ? clock.dropped_reactions : clock.refused_at_limits;
  counter.set(
      0, static_cast<std::int32_t>(std::min<std::int64_t>(std::int64_t{counter[0]} + count, Fixed::max_raw)));
  log({.kind = EventKind::limit,
       .target = target,
       .effect = effect,
       .subject = number(limit),
       .amount = Fixed::whole(count)});
}

Fixed World::narrowed(std::int64_t thousandths, UnitId target, EffectId effect) {
  if (magnitude(thousandths) > Fixed::max_raw) count_refusal(Limit::amount, target, effect);
  return Fixed::thousandths(thousandths);
}

void World::reindex() {
  for (Row row = 0; row < teams.rows(); ++row) team_rows[index(teams.id[row])] = row;

  roster_index.follow(roster.id.cells());
  unit_rows.assign(roster_index.entries(), no_row);
  for (Row row = 0; const Cell id : units.id.cells()) unit_rows[entry_of(UnitId{id})] = row++;
  reindex_effects();
}

void World::reindex_effects() {
  first_held.assign(units.rows() + 1, 0);
  for (const Cell holder : effects.holder.cells()) ++first_held[row_of(UnitId{holder}) + 1];
  std::partial_sum(first_held.begin(), first_held.end(), first_held.begin());
}

void World::count_living() {
  living.assign(teams.rows(), 0);
  const std::span<const Cell> owners = units.team.cells();
  for (auto first = owners.begin(); first != owners.end();) {
    const auto last = std::find_if(first, owners.end(), [&](Cell team) { return team != *first; });
    living[team_row(Team{*first})] += last - first;
    first = last;
  }
  fighters = living;
  for (Row unit = 0; (rules.has_props || rules.converts) && unit < units.rows(); ++unit) {
    --fighters[team_row(units.team[unit])];
    if (!units.has(unit, UnitFlag::prop))
      ++fighters[team_row(units.has(unit, UnitFlag::defected) ? units.allegiance[unit] : units.team[unit])];
  }
}

void World::begin_round() {
  work_left = limits::tick_work + limits::tick_work_per_unit * starting_units();
  note_largest_radius();
}

void World::note_largest_radius() {
  const Column<Fixed>& radii = units.value(AttributeId::radius);
  largest_radius = {
      units.rows() == 0 ? 0 : std::ranges::max(radii.cells().first(radii.is_even() ? 1 : units.rows()))};
}

}  // namespace phalanx::sim
