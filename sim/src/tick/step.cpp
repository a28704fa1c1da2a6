#include "chunks.hpp"
#include "tick/commands.hpp"
#include "tick/outcome.hpp"
#include "tick/phases.hpp"
#include "tick/walking.hpp"

namespace phalanx::sim {

const TickReport& Battle::step(std::span<const Command> commands) {
  ensure(!is_over(), "a battle that is over has no more ticks");
  World& world = *world_;
  world.clock.tick.set(0, world.now() + 1);
  world.begin_tick();

  Commands orders(world, commands);
  orders.run_round();
  decide(world);
  side_by_side(
      *world.executor, world.units.rows(),
      [&] {
        resolve(world);
        settle(world);
      },
      [&] { world.crowd.measure(world); });
  finish_walks(world);
  commit(world);

  while (orders.needs_another_round()) {
    world.begin_round();
    orders.run_round();
    follow_commands(world);
    resolve(world);
    settle(world);
    commit(world);
  }
  judge_outcome(world);
  return world.report;
}

}  // namespace phalanx::sim
