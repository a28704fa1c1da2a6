#include <map>

#include "map/collision.hpp"
#include "numbers/arithmetic.hpp"
#include "phases/births.hpp"
#include "phases/phases.hpp"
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
  if (world.rules.catalog.turns) world.clock.active_team.set(0, world.opening_team());
}

void add_seats(World& world, std::span<const SeatSetup> seats) {
  for (const SeatSetup& seat : seats) {
    const Row row = world.seats.append();
    world.seats.id.set(row, seat.id);
    world.seats.team.set(row, seat.team);
    world.seats.player.set(row, seat.player);
  }
}

std::vector<NewUnit> form_up(const World& world, const Setup& setup) {
  const std::vector<SeatSetup> seats = seats_of(setup);
  std::vector<NewUnit> births;
  std::vector<std::uint64_t> places(world.teams.rows());
  for (const Spawn& spawn : setup.spawns) {
    const std::uint64_t width = 2 * magnitude(spawn.jitter.raw) + 1;
    for (std::int32_t i = 0; i < spawn.count; ++i) {
      const std::uint64_t bits = mix(mix(0, world.seed_of(spawn.team)), places[world.team_row(spawn.team)]++);
      const auto jitter = [&](std::uint64_t axis) {
        return static_cast<std::int64_t>(mix(bits, axis) % width) - spawn.jitter.raw;
      };
      const Point at = starting_place(spawn, i, world.facing_of(spawn.team), world.rules);
      const std::int32_t facing = world.facing_of(spawn.team);
      Point shifted = within_field(at.x.raw + jitter(0) * facing, at.y.raw + jitter(1));
      // Jitter takes nobody through a wall.
      if (world.board && !world.on_cells())
        shifted = stop_at_wall(*world.board, world.board->mover(world.rules[spawn.type].crosses, {}, facing),
                               at, shifted);
      births.push_back({&spawn, shifted, owner_of(spawn, seats)});
    }
  }
  return births;
}

}  // namespace

void deploy(Combat& combat, const Setup& setup) {
  ensure(!setup.spawns.empty(), "a battle has a team");
  combat.clock.append();
  combat.clock.last_tick.set(0, setup.last_tick);
  add_teams(combat, setup);
  add_seats(combat, seats_of(setup));
  combat.index_rows(true);
  combat.begin_round();
  open_map(combat, combat.space);
  give_birth(combat, form_up(combat, setup));
  if (combat.board) {
    keep_bodies_apart_from_walls(combat, combat.space);
    prepare_graphs(combat, *combat.space.map);
  }
  combat.count_living();
  judge_outcome(combat);
}

}  // namespace phalanx::sim
