#include "chunks.hpp"
#include "tick/phases.hpp"

namespace phalanx::sim {

const TickReport& Battle::step(std::span<const Command> commands) {
  ensure(!is_over(), "a battle that is over has no more ticks");
  World& world = *world_;
  world.clock.tick.set(0, world.now() + 1);
  world.begin_tick();

  take_commands(world, commands);
  decide(world);
  side_by_side(
      *world.executor, world.units.rows(),
      [&] {
        resolve(world);
        settle(world);
      },
      [&] { world.crowd.measure(world); });
  commit(world);
  return world.report;
}

}  // namespace phalanx::sim
