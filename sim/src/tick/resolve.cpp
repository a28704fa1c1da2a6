#include "effects/held.hpp"
#include "effects/pulses.hpp"
#include "tick/abilities.hpp"
#include "tick/phases.hpp"
#include "tick/signals.hpp"
#include "tick/waves.hpp"

namespace phalanx::sim {
namespace {

// A team whose last unit has just fallen counts as empty, unless that unit may yet survive.
Team next_team_with_units(World& world, Team after) {
  std::array<bool, limits::max_teams + 1> standing{};
  for (Row unit = 0; unit < world.units.rows(); ++unit) {
    if (world.units.base(AttributeId::hp)[unit] > Fixed{} || listens_for_dying(world, unit))
      standing[index(world.units.team[unit])] = true;
  }
  for (Row steps = 1; steps < world.teams.rows(); ++steps) {
    const Team team = world.teams.id[world.team_after(after, steps)];
    if (standing[index(team)]) return team;
  }
  return after;
}

template <class Visit>
void for_each_unit_of(World& world, Team team, Visit visit) {
  for (Row unit = 0; unit < world.units.rows(); ++unit) {
    if (world.units.team[unit] == team) visit(unit);
  }
}

void pass_the_turn(World& world) {
  const UnitTable& units = world.units;
  const Team active = world.clock.active_team[0];
  const Team next = next_team_with_units(world, active);
  const Team ending = world.rules.settings.turn_ends_with_enemy ? next : active;

  for_each_unit_of(world, ending, [&](Row unit) {
    pulse_by_turn(world, unit);
    raise(world, {unit, {Signal::turn_end}});
  });
  deliver_signals(world);
  run_waves(world);
  const Row ending_row = world.team_row(ending);
  world.teams.turns_ended.set(ending_row, world.teams.turns_ended[ending_row] + 1);

  world.clock.active_team.set(0, next);
  world.clock.turn_began_tick.set(0, world.now());
  world.log({.kind = EventKind::turn, .subject = number(next)});
  for_each_unit_of(world, next, [&](Row unit) {
    const Fixed spent = units.value(AttributeId::max_ap)[unit] - units.base(AttributeId::ap)[unit];
    if (spent > Fixed{}) actor_for(world, unit, Cause::none).add(units.id[unit], AttributeId::ap, spent);
  });
  run_waves(world);
  for_each_unit_of(world, next, [&](Row unit) { raise(world, {unit, {Signal::turn_start}}); });
  run_waves(world);
}

}  // namespace

bool is_turn_over(const World& world) {
  if (!world.rules.catalog.turns) return false;
  const std::int32_t allowed = world.rules.settings.turn_ticks;
  return world.intents.turn_ends ||
         (allowed > 0 && world.now() - world.clock.turn_began_tick[0] >= allowed) ||
         world.living[world.team_row(world.clock.active_team[0])] == 0;
}

void resolve(World& world) {
  world.intents.spending.note_costs(world);
  run_waves(world);
  if (!world.intents.holds_turn && is_turn_over(world)) pass_the_turn(world);
}

}  // namespace phalanx::sim
