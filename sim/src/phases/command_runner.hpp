#pragma once

#include "phalanx/sim/game_command.hpp"
#include "phases/intents.hpp"
#include "phases/order_queues.hpp"

namespace phalanx::sim {

/// Runs one unit's commands of one round, in their order.
class CommandRunner {
 public:
  /// `queue` is the unit's, and the runner changes it.
  CommandRunner(Combat& combat, Intents& intents, Row unit, List<QueuedOrder>& queue);

  /// Whether the next command must wait for another round. All that a player sends after it then waits too.
  bool puts_off(CommandKind kind);
  [[nodiscard]] bool has_acted() const { return has_acted_; }

  Verdict run(const Command& command, Issuer issuer);

 private:
  [[nodiscard]] bool in_turns() const { return combat_->rules.catalog.turns; }
  [[nodiscard]] bool has_orders_from_outside() const;

  Verdict enqueue(const Command& command);
  Verdict run_now(const Command& command, Issuer issuer);
  void note_standing_order(const Command& command, Issuer issuer);
  Verdict dispatch(const Command& command);
  Verdict stop();
  Verdict move(Point goal);
  Verdict attack(UnitId enemy);
  Verdict apply(const Command& command);
  Verdict run_game_command(const Command& command);

  Combat* combat_;
  Intents* intents_;
  UnitTable* units_;
  Row unit_;
  List<QueuedOrder>* queue_;
  Actor actor_;
  bool has_acted_ = false;
  bool is_done_ = false;
};

/// `kind` is consume, equip, unequip or drop.
Verdict use_item(Combat& combat, CommandResults& results, Actor& actor, CommandKind kind, ItemId item);

}  // namespace phalanx::sim
