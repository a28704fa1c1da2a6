#include "tick/outcome.hpp"

namespace phalanx::sim {
namespace {

bool has_outgrown_its_limits(const World& world) {
  // Far enough below the largest cell that one more tick cannot overflow it.
  constexpr EffectUid last_safe_uid{2'000'000'000};
  const std::int64_t rows = std::int64_t{world.roster.rows()} + world.effects.rows() +
                            world.contributors.rows() + world.cooldowns.rows() + world.inventory.rows();
  return rows > limits::rows + limits::rows_per_unit * world.starting_units() ||
         world.clock.last_uid[0] > last_safe_uid;
}

}  // namespace

void judge_outcome(World& world) {
  world.take_census();
  Row standing = 0;
  Team last_standing = Team::none;
  for (Row team = 0; team < world.teams.rows(); ++team) {
    if (world.census[team].living == 0) continue;
    ++standing;
    last_standing = world.teams.id[team];
  }

  if (world.is_overloaded() || has_outgrown_its_limits(world)) {
    world.clock.ending.set(0, Ending::overloaded);
  } else if (standing < world.teams.rows() && standing <= 1) {
    world.clock.ending.set(0, standing == 1 ? Ending::victory : Ending::all_dead);
    world.clock.winner.set(0, last_standing);
  } else if (world.now() >= world.clock.last_tick[0]) {
    world.clock.ending.set(0, Ending::time_up);
  }
}

}  // namespace phalanx::sim
