#include <algorithm>

#include "effects/evaluate.hpp"
#include "numbers/arithmetic.hpp"
#include "numbers/runs.hpp"
#include "phases/later_spawns.hpp"
#include "phases/phases.hpp"
#include "phases/turns.hpp"

namespace phalanx::sim {
namespace {

bool has_outgrown_its_limits(const World& world) {
  std::int64_t last_id = std::max<std::int64_t>(number(world.clock.last_uid[0]), world.teams.units_born());
  if (world.has_fog())
    last_id = std::max<std::int64_t>(last_id, std::ranges::max(world.fog_tables->viewers.units_seen.cells()));
  const std::int64_t rows = std::int64_t{world.roster.rows()} + world.effects.rows() +
                            world.contributors.rows() + world.cooldowns.rows() + world.inventory.rows() +
                            world.projectiles.rows() + world.departed_effects.rows() + world.conduct.rows() +
                            world.zones.rows() + world.pierced.rows() + world.corpse_passives.rows();
  return rows > limits::rows + limits::rows_per_unit * world.starting_units() ||
         last_id > limits::last_safe_id;
}

/// A set of teams, by their rows.
using TeamSet = std::bitset<limits::max_teams>;

template <class Test>
TeamSet teams_that(const World& world, Test test) {
  TeamSet teams;
  for (Row team = 0; team < world.teams.rows(); ++team) teams[team] = test(team);
  return teams;
}

std::int64_t team_score(const Combat& combat, const Formula& formula, Row team) {
  return evaluate_formula(combat, formula, {.team = combat.teams.id[team]});
}

Team only_team(const World& world, const TeamSet& teams) {
  for (Row team = 0; team < world.teams.rows() && teams.count() == 1; ++team) {
    if (teams[team]) return world.teams.id[team];
  }
  return Team::none;
}

template <class Score>
TeamSet best_of(const World& world, const TeamSet& teams, Score score) {
  std::array<std::int64_t, limits::max_teams> scores{};
  for (Row team = 0; team < world.teams.rows(); ++team) scores[team] = teams[team] ? score(team) : -wide_max;
  const std::int64_t best = *std::ranges::max_element(std::span(scores).first(world.teams.rows()));
  return teams & teams_that(world, [&](Row team) { return scores[team] == best; });
}

TeamSet best_by_tiebreaks(const Combat& combat, TeamSet teams) {
  for (const Formula& formula : combat.rules.settings.tiebreaks)
    teams = best_of(combat, teams, [&](Row team) { return team_score(combat, formula, team); });
  return teams;
}

Team break_tie(const Combat& combat, const TeamSet& teams) {
  return combat.rules.settings.tiebreaks.empty() ? Team::none
                                                 : only_team(combat, best_by_tiebreaks(combat, teams));
}

bool is_out_of_time(const World& world, const TeamSet& standing) {
  const std::int32_t most_turns = world.rules.settings.turn_limit;
  const auto has_turns_left = [&](Row team) { return turns_played(world, team) < most_turns; };
  return world.now() >= world.clock.last_tick[0] ||
         (most_turns > 0 && (standing & teams_that(world, has_turns_left)).none());
}

TeamSet teams_standing(const World& world) {
  return teams_that(world, [&](Row team) {
    return (world.fighters[team] > 0 || has_fighters_to_come(world, world.teams.id[team])) &&
           world.teams.conceded[team] == 0;
  });
}

/// A team that has only ever had props, such as the chests on a map, is no party to the battle.
TeamSet contenders(const World& world) {
  if (!world.rules.has_props) return teams_that(world, [](Row /*team*/) { return true; });
  TeamSet teams = teams_that(world,
                             [&](Row team) {
                               return world.teams.places_taken[team] == 0 &&
                                      !has_spawns_to_come(world, world.teams.id[team]);
                             }) |
                  teams_standing(world);
  const auto add_teams_in = [&](const auto& table) {
    for (Row row = 0; row < table.rows() && teams.count() < world.teams.rows(); ++row) {
      if (!world.rules[table.type[row]].is_prop) teams.set(world.team_row(table.team[row]));
    }
  };
  add_teams_in(world.roster);
  add_teams_in(world.forgotten);
  return teams;
}

/// How the battle has ended, whatever the time.
Outcome find_decision(const Combat& combat) {
  if (const Formula& victory = combat.rules.settings.victory; victory && combat.now() > Tick{}) {
    TeamSet winners = teams_that(combat, [&](Row team) {
      return combat.teams.conceded[team] == 0 && team_score(combat, victory, team) != 0;
    });
    if (winners.any()) winners &= contenders(combat);
    if (winners.any()) {
      const Team winner = winners.count() == 1 ? only_team(combat, winners) : break_tie(combat, winners);
      return {winner != Team::none ? Ending::victory : Ending::draw, winner};
    }
  }
  const TeamSet standing = teams_standing(combat);
  if (standing.none() || (standing.count() == 1 && contenders(combat).count() > 1))
    return {standing.any() ? Ending::victory : Ending::all_dead, only_team(combat, standing)};
  return {};
}

Outcome find_outcome(const Combat& combat) {
  if (const Outcome decision = find_decision(combat); decision.ending != Ending::running) return decision;
  const TeamSet standing = teams_standing(combat);
  return is_out_of_time(combat, standing) ? Outcome{Ending::time_up, break_tie(combat, standing)} : Outcome{};
}

/// Counts for each team the pairs of its units that share a square. Searches and areas cost as that number.
std::array<std::int64_t, limits::max_teams> count_close_pairs(const World& world) {
  constexpr std::int64_t square = Fixed::whole(limits::crowd_square).raw;
  std::vector<std::array<std::int64_t, 3>> squares;
  for (Row unit = 0; unit < world.units.rows(); ++unit) {
    const Point at = world.units.position(unit);
    squares.push_back({world.team_row(world.units.team[unit]),
                       divide_nearest(at.x.wide() - world.rules.axis.raw, square),
                       divide_nearest(at.y.raw, square)});
  }
  std::ranges::sort(squares);
  std::array<std::int64_t, limits::max_teams> pairs{};
  for_each_run(squares, std::identity(), [&](std::span<const std::array<std::int64_t, 3>> crowd) {
    pairs[static_cast<Row>(crowd.front()[0])] += std::ssize(crowd) * (std::ssize(crowd) - 1) / 2;
  });
  return pairs;
}

/// A player can overload a battle only by crowding units together, and must gain nothing by that.
Team winner_of_overload(const Combat& combat) {
  if (combat.teams.rows() == 1) return Team::none;
  TeamSet teams = teams_standing(combat);
  const auto pairs = count_close_pairs(combat);
  const TeamSet most_crowded = best_of(combat, teams, [&](Row team) { return pairs[team]; });
  const TeamSet at_fault =
      most_crowded & teams_that(combat, [&](Row team) { return pairs[team] > limits::harmless_pairs; });
  if (at_fault != teams) teams &= ~at_fault;
  std::array<std::int64_t, limits::max_teams> hp{};
  for (Row unit = 0; unit < combat.units.rows(); ++unit)
    hp[combat.team_row(combat.units.allegiance[unit])] +=
        std::max(combat.units.base(AttributeId::hp)[unit], Fixed{}).raw;
  return only_team(combat,
                   best_of(combat, best_by_tiebreaks(combat, teams), [&](Row team) { return hp[team]; }));
}

}  // namespace

bool is_decided(const Combat& combat) { return find_decision(combat).ending != Ending::running; }

void judge_outcome(Combat& combat) {
  Outcome outcome = combat.is_overloaded() ? Outcome{} : find_outcome(combat);
  if (combat.is_overloaded() || (outcome.ending == Ending::running && has_outgrown_its_limits(combat))) {
    combat.begin_round();
    outcome = {Ending::overloaded, winner_of_overload(combat)};
  }
  combat.clock.ending.set(0, outcome.ending);
  combat.clock.winner.set(0, outcome.winner);
}

}  // namespace phalanx::sim
