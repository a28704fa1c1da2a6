#include <map>

#include "numbers/arithmetic.hpp"
#include "phases/births.hpp"
#include "phases/phases.hpp"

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
    world.teams.seed_low.set(row, static_cast<std::int32_t>(seed));
    world.teams.seed_high.set(row, static_cast<std::int32_t>(seed >> 32U));
    world.teams.facing.set(row, facings[index(team)]);
    world.teams.starting_units.set(row, units);
  }
  if (world.rules.catalog.turns) world.clock.active_team.set(0, world.opening_team());
}

std::vector<NewUnit> form_up(const World& world, const Setup& setup) {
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
      births.push_back(
          {&spawn, within_field(at.x.raw + jitter(0) * world.facing_of(spawn.team), at.y.raw + jitter(1))});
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
  combat.index_rows(true);
  combat.begin_round();
  give_birth(combat, form_up(combat, setup));
  combat.count_living();
  judge_outcome(combat);
}

}  // namespace phalanx::sim
