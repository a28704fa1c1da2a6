#include "numbers/chunks.hpp"
#include "phases/commands.hpp"
#include "phases/forgetting.hpp"
#include "phases/phases.hpp"
#include "space/walking.hpp"

namespace phalanx::sim {

const TickReport& Battle::step(std::span<const Command> commands) {
  ensure(!is_over(), "a battle that is over has no more ticks");
  Combat& combat = impl_->combat;
  Intents& intents = impl_->intents;
  combat.clock.tick.set(0, combat.now() + 1);
  forget_the_dead(combat);
  begin_round(combat, intents);
  CommandQueue queue(combat, intents, commands);
  queue.run_round();
  decide(combat, intents);
  side_by_side(
      *combat.executor, combat.units.rows(),
      [&] {
        queue_first_wave(combat, intents);
        resolve(combat, intents.commands);
        settle(combat);
      },
      [&] { combat.space.separation.measure(combat); });
  finish_walks(combat, combat.space);
  commit(combat, intents.commands, intents.projectile_changes);
  catch_up(combat, intents);

  while (queue.needs_another_round()) {
    begin_round(combat, intents);
    queue.run_round();
    follow_commands(combat, intents);
    resolve(combat, intents.commands);
    settle(combat);
    commit(combat, intents.commands, intents.projectile_changes);
    catch_up(combat, intents);
  }
  queue.report_verdicts();
  judge_outcome(combat);
  return combat.report;
}

}  // namespace phalanx::sim
