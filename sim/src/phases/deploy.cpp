#include <map>

#include "numbers/arithmetic.hpp"
#include "phases/births.hpp"
#include "phases/fog.hpp"
#include "phases/forms.hpp"
#include "phases/later_spawns.hpp"
#include "phases/phases.hpp"
#include "phases/turns.hpp"
#include "space/placing.hpp"
#include "space/terrain.hpp"

namespace phalanx::sim {
namespace {

void add_teams(World& world, const Setup& setup) {
  std::map<Team, std::int32_t> teams;
  for (const Spawn& spawn : setup.spawns) teams[spawn.team] += spawn.count;
  const auto facings = find_facings(setup, world.rules);
  for (const auto& [team, units] : teams) {
    const bool seed_given = index(team) <= setup.team_seeds.size();
    const std::uint64_t seed =
        seed_given ? setup.team_seeds[index(team) - 1] : mix(mix(0, setup.seed), index(team));
    const Row row = world.teams.append();
    world.teams.id.set(row, team);
    if (world.board) world.map_tables->search_debts.team.set(world.map_tables->search_debts.append(), team);
    world.teams.seed_low.set(row, static_cast<std::int32_t>(seed));
    world.teams.seed_high.set(row, static_cast<std::int32_t>(seed >> 32U));
    world.teams.facing.set(row, facings[index(team)]);
    world.teams.starting_units.set(row, units);
  }
}

void add_seats(World& world, std::span<const SeatSetup> seats) {
  for (const SeatSetup& seat : seats) {
    const Row row = world.seats.append();
    world.seats.id.set(row, seat.id);
    world.seats.team.set(row, seat.team);
    world.seats.player.set(row, seat.player);
  }
}

std::vector<NewUnit> form_up(const World& world, const Setup& setup, std::span<const SeatSetup> seats) {
  std::vector<NewUnit> births;
  std::vector<std::int64_t> places(world.teams.rows());
  for (const Spawn& spawn : setup.spawns) {
    const SeatId owner = owner_of(spawn, seats);
    for (std::int32_t i = 0; i < spawn.count && spawn.is_there_at_start(); ++i)
      births.push_back({&spawn, birthplace(world, spawn, i, places[world.team_row(spawn.team)]++), owner});
  }
  return births;
}

}  // namespace

void deploy(Combat& combat, const Setup& setup) {
  ensure(!setup.spawns.empty(), "a battle has a team");
  combat.clock.append();
  combat.clock.last_tick.set(0, setup.last_tick);
  combat.clock.barred_commands.set(0, static_cast<std::int32_t>(setup.barred_commands));
  add_teams(combat, setup);
  const std::vector<SeatSetup> seats = seats_of(setup);
  add_seats(combat, seats);
  keep_later_spawns(combat, setup, seats);
  combat.index_rows(true);
  combat.begin_round();
  open_map(combat, combat.space);
  give_birth(combat, form_up(combat, setup, seats));
  commit_forms_and_sides(combat);
  combat.drafts.awaiting_passives.clear();
  if (combat.board) {
    keep_bodies_apart_from_walls(combat, combat.space);
    prepare_graphs(combat, *combat.space.map);
  }
  combat.count_living();
  open_fog(combat);
  commit_sight(combat);
  if (combat.rules.catalog.turns) begin_first_turn(combat);
  judge_outcome(combat);
}

}  // namespace phalanx::sim
