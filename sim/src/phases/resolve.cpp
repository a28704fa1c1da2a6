#include "effects/waves.hpp"
#include "phases/phases.hpp"
#include "phases/turns.hpp"

namespace phalanx::sim {

void resolve(Combat& combat, const CommandResults& commands) {
  combat.spending.note_costs(combat);
  run_waves(combat);
  if (!commands.holds_turn && is_turn_over(combat, commands)) pass_the_turn(combat);
}

}  // namespace phalanx::sim
