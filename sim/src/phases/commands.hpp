#pragma once

#include <span>

#include "phalanx/sim/game_command.hpp"
#include "phases/intents.hpp"

namespace phalanx::sim {

/// One tick's commands. A unit does one thing a round, so that each of its orders finds the battle as the one
/// before left it, just as if it had come a tick later.
class CommandQueue {
 public:
  /// Begins a tick, and refuses the commands that their senders may not give. The commands must outlive it.
  CommandQueue(Combat& combat, Intents& intents, std::span<const Command> commands);

  /// Runs or refuses each unit's commands up to the second that does something, and reports their verdicts.
  void run_round();

  /// Whether a command, or the end of the turn, has had to wait. Once the battle is decided, those that wait
  /// are refused.
  bool needs_another_round();

 private:
  Combat* combat_;
  Intents* intents_;
  std::span<const Command> commands_;
  /// Positions among the commands, by unit.
  List<std::size_t> waiting_;
};

/// `kind` is consume, equip, unequip or drop.
Verdict use_item(Combat& combat, CommandResults& results, Actor& actor, CommandKind kind, ItemId item);

}  // namespace phalanx::sim
