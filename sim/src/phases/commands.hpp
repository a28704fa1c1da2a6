#pragma once

#include <span>

#include "phases/intents.hpp"
#include "phases/order_queues.hpp"

namespace phalanx::sim {

/// One tick's commands. A unit does one thing a round, so that each of its orders finds the battle as the one
/// before left it, just as if it had come a tick later.
class CommandQueue {
 public:
  /// Begins a tick, and refuses the commands that their senders may not give. To the rest it adds those that
  /// units get from their queues, their conduct and the computer, which run first.
  CommandQueue(Combat& combat, Intents& intents, std::span<const Command> commands);

  /// Runs or refuses each unit's commands up to the second that does something.
  void run_round();

  /// Whether a command, or the end of the turn, has had to wait. Once the battle is decided, those that wait
  /// are refused.
  bool needs_another_round();

  /// A group's verdict is `done` if any member did as it was told, and otherwise that of its first.
  void report_verdicts();

 private:
  void run_for_the_battle(const Command& command);
  void add_group(const Command& command, std::size_t position);
  void run_unit(std::span<const std::size_t> positions, QueueEdits& edits, List<std::size_t>& later);

  Combat* combat_;
  Intents* intents_;
  std::span<const Command> from_outside_;
  UnitCommands commands_;
  /// Positions in `commands_`, by unit.
  List<std::size_t> waiting_;
  /// Whether any unit has used up this round, and the one before.
  bool anyone_acts_ = false;
  bool anyone_acted_ = false;
};

}  // namespace phalanx::sim
