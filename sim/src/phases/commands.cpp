#include "phases/commands.hpp"

#include <numeric>

#include "numbers/arithmetic.hpp"
#include "numbers/runs.hpp"
#include "phases/command_runner.hpp"
#include "phases/computer/computer.hpp"
#include "phases/own_orders.hpp"
#include "phases/phases.hpp"
#include "phases/seats.hpp"
#include "phases/turns.hpp"
#include "space/group_moves.hpp"

namespace phalanx::sim {
namespace {

void begin_tick(Combat& combat, CommandResults& results) {
  combat.report.verdicts.clear();
  combat.report.events.clear();
  combat.rolls.salt = 0;
  if (combat.space.map) combat.space.map->turn_work = 0;
  combat.rolls.counts.clear();
  results.equips.clear();
  results.turn_ends = false;
}

}  // namespace

CommandQueue::CommandQueue(Combat& combat, Intents& intents, std::span<const Command> commands)
    : combat_(&combat),
      intents_(&intents),
      from_outside_(commands),
      commands_(combat.pool),
      waiting_(combat.pool) {
  begin_tick(combat, intents.commands);
  std::vector<Verdict>& verdicts = combat.report.verdicts;
  // All are judged before any concession counts, so that their order makes no difference.
  for (const Command& command : commands) verdicts.push_back(check_authority(combat, command));
  const auto names_no_unit = [](const Command& command) {
    return is_for_the_battle(command.kind) || (command.unit == UnitId::none && command.units.empty());
  };
  for (std::size_t position = 0; position < commands.size(); ++position) {
    if (verdicts[position] == Verdict::done && names_no_unit(commands[position]))
      run_for_the_battle(commands[position]);
  }

  if (!combat.rules.catalog.turns) {
    start_queued_orders(combat, commands_);
    follow_conduct(combat, commands_);
  }
  let_the_computer_play(combat, commands_);
  for (std::size_t position = 0; position < commands.size(); ++position) {
    const Command& command = commands[position];
    if (verdicts[position] != Verdict::done || names_no_unit(command)) continue;
    if (command.units.empty()) {
      commands_.push_back({command, Issuer::outside, position});
    } else {
      add_group(command, position);
    }
  }
  waiting_.resize(commands_.size());
  std::iota(waiting_.begin(), waiting_.end(), std::size_t{0});
  sort_stably_by(combat.pool, waiting_,
                 [&](std::size_t position) { return commands_[position].command.unit; });
}

void CommandQueue::run_for_the_battle(const Command& command) {
  if (command.kind == CommandKind::salt) {
    combat_->rolls.salt += mix(0, static_cast<std::uint32_t>(command.subject));
  } else if (command.kind == CommandKind::end_turn) {
    end_turn(*combat_, intents_->commands, command);
  } else {
    change_seat(*combat_, command);
  }
}

void CommandQueue::add_group(const Command& command, std::size_t position) {
  const World& world = *combat_;
  const bool needs_the_turn = world.rules.catalog.turns && command.kind != CommandKind::apply;
  List<Row> group(world.pool);
  for (const UnitId id : command.units) {
    const Row unit = row_for_sender(world, command, id);
    if (unit != no_row && (!needs_the_turn || has_the_turn(world, unit))) group.push_back(unit);
  }
  sort_and_drop_repeats(group);
  if (world.rules.converts)
    sort_stably_by(world.pool, group, [&](Row unit) { return world.foreignness(unit); });
  // A tower that is selected with an army must not pull the army's shape toward itself.
  const auto can_move = [&](Row unit) {
    return world.rules.catalog.turns || world.units.value(AttributeId::move_speed)[unit] > Fixed{};
  };
  if (is_a_move(command.kind) && std::ranges::any_of(group, can_move))
    std::erase_if(group, std::not_fn(can_move));
  const List<Point> places = is_a_move(command.kind) ? places_around(world, group, command.point)
                                                     : List<Point>(group.size(), command.point, world.pool);
  for (std::size_t i = 0; i < group.size(); ++i) {
    commands_.push_back({{.kind = command.kind,
                          .sender = command.sender,
                          .unit = world.units.id[group[i]],
                          .target = command.target,
                          .subject = command.subject,
                          .point = places[i],
                          .arguments = command.arguments,
                          .seat = command.seat,
                          .queue = command.queue},
                         Issuer::outside,
                         position});
  }
}

void CommandQueue::run_unit(std::span<const std::size_t> positions, QueueEdits& edits,
                            List<std::size_t>& later) {
  Combat& combat = *combat_;
  const UnitId id = commands_[positions.front()].command.unit;
  const Row unit = combat.row_of(id);
  if (unit == no_row) {
    for (const std::size_t position : positions) commands_[position].verdict = Verdict::no_such_unit;
    return;
  }
  List<QueuedOrder> queue = edits.read(id);
  CommandRunner runner(combat, *intents_, unit, queue);
  bool makes_way = false;
  for (const std::size_t position : positions) {
    UnitCommand& each = commands_[position];
    if (makes_way || runner.puts_off(each.command.kind)) {
      later.push_back(position);
      continue;
    }
    // An earlier round may have taken the unit from its sender.
    if (const SeatId sender = each.command.from_seat();
        each.issuer == Issuer::outside && sender != SeatId::none && sender != combat.units.seat[unit]) {
      each.verdict = Verdict::not_your_unit;
      continue;
    }
    const bool has_waited = each.verdict == Verdict::cell_taken;
    each.verdict = runner.run(each.command, each.issuer);
    // The cell may be that of another member, who has yet to leave it.
    makes_way = each.verdict == Verdict::cell_taken && each.issuer == Issuer::outside &&
                !from_outside_[each.position].units.empty() && (!has_waited || anyone_acted_);
    if (makes_way) later.push_back(position);
    if (each.issuer == Issuer::self && each.verdict != Verdict::done)
      note_refusal(combat, unit, each.verdict);
  }
  edits.write(id, queue);
  intents_->commands.commanded.push_back(unit);
  anyone_acts_ = anyone_acts_ || runner.has_acted();
}

void CommandQueue::run_round() {
  QueueEdits edits(*combat_);
  List<std::size_t> later(combat_->pool);
  anyone_acted_ = std::exchange(anyone_acts_, false);
  // In a turn the first to move takes the cell, so units that have changed sides wait for the team's own.
  const auto rank = [&](std::size_t position) {
    const Row unit = combat_->row_of(commands_[position].command.unit);
    return combat_->rules.converts && combat_->rules.catalog.turns && unit != no_row
               ? combat_->foreignness(unit)
               : 0;
  };
  const std::uint64_t first = waiting_.empty() ? 0 : rank(std::ranges::min(waiting_, {}, rank));
  for_each_run(
      waiting_, [&](std::size_t position) { return commands_[position].command.unit; },
      [&](std::span<const std::size_t> positions) {
        if (rank(positions.front()) == first) {
          run_unit(positions, edits, later);
        } else {
          later.insert(later.end(), positions.begin(), positions.end());
        }
      });
  edits.commit();
  waiting_ = later;
  intents_->commands.holds_turn = anyone_acts_ || !waiting_.empty();
}

bool CommandQueue::needs_another_round() {
  if (combat_->is_overloaded()) return false;
  if (waiting_.empty() && !(intents_->commands.holds_turn && is_turn_over(*combat_, intents_->commands)))
    return false;
  if (!is_decided(*combat_)) return true;
  for (const std::size_t position : waiting_) commands_[position].verdict = Verdict::battle_over;
  return false;
}

void CommandQueue::report_verdicts() {
  const auto source_of = [](const UnitCommand& each) { return std::pair(each.issuer, each.position); };
  for_each_run(commands_, source_of, [&](std::span<const UnitCommand> members) {
    if (members.front().issuer == Issuer::outside &&
        std::ranges::count(members, Verdict::done, &UnitCommand::verdict) == 0)
      combat_->report.verdicts[members.front().position] = members.front().verdict;
  });
}

}  // namespace phalanx::sim
