#include "phases/commands.hpp"

#include "numbers/arithmetic.hpp"
#include "numbers/runs.hpp"
#include "phases/abilities.hpp"
#include "phases/orders.hpp"
#include "phases/phases.hpp"
#include "phases/steering.hpp"
#include "space/distance.hpp"
#include "space/turn_moves.hpp"

namespace phalanx::sim {
namespace {

bool is_listed(std::int32_t id, const NameList& names) { return id >= 0 && std::cmp_less(id, names.size()); }

bool is_well_formed(const World& world, const Command& command) {
  const Catalog& catalog = world.rules.catalog;
  if (command.point != within_field(command.point) ||
      command.arguments.size() > limits::max_command_arguments)
    return false;
  switch (command.kind) {
    case CommandKind::move:
    case CommandKind::attack:
    case CommandKind::stop:
    case CommandKind::salt:
    case CommandKind::end_turn: return true;
    case CommandKind::attack_move: return false;
    case CommandKind::stand_in:
    case CommandKind::hand_back:
    case CommandKind::concede: return world.seat_row(SeatId{command.subject}) != no_row;
    case CommandKind::cast_at:
    case CommandKind::cast: return is_listed(command.subject, catalog.abilities);
    case CommandKind::consume:
    case CommandKind::equip:
    case CommandKind::unequip:
    case CommandKind::drop: return is_listed(command.subject, catalog.items);
    case CommandKind::apply: return is_listed(command.subject, catalog.effects);
    case CommandKind::custom: return is_listed(command.subject, catalog.commands);
  }
  return false;
}

/// Whether this sender may give this unit this command now.
Verdict check_authority(const World& world, const Command& command) {
  const bool from_player = command.from_seat() != SeatId::none;
  const Row seat = world.seat_row(command.from_seat());
  if (from_player && !is_for_players(command.kind)) return Verdict::not_for_players;
  if (!is_well_formed(world, command)) return Verdict::malformed;
  if (is_for_the_battle(command.kind)) return Verdict::done;
  if (from_player && seat != no_row && world.seats.conceded[seat] != 0) return Verdict::battle_over;

  Team team = seat != no_row ? world.seats.team[seat] : world.clock.active_team[0];
  if (command.kind != CommandKind::end_turn || command.unit != UnitId::none) {
    const Row unit = world.row_of(command.unit);
    if (unit == no_row) return Verdict::no_such_unit;
    team = world.units.team[unit];
    if (from_player && world.units.seat[unit] != command.from_seat()) return Verdict::not_your_unit;
  }
  if (!world.rules.catalog.turns)
    return command.kind == CommandKind::end_turn ? Verdict::not_turn_based : Verdict::done;
  return command.kind == CommandKind::apply || team == world.clock.active_team[0] ? Verdict::done
                                                                                  : Verdict::not_your_turn;
}

/// Whether a command uses up its unit's round. The others only set an order that stands, or are a scenario's
/// own.
bool takes_a_round(CommandKind kind, bool in_turns) {
  if (kind == CommandKind::move || kind == CommandKind::attack) return in_turns;
  return kind != CommandKind::stop && kind != CommandKind::end_turn && kind != CommandKind::apply;
}

/// Runs one unit's commands of one round, in their order.
class CommandRunner {
 public:
  CommandRunner(Combat& combat, Intents& intents, Row unit)
      : combat_(&combat),
        intents_(&intents),
        units_(&combat.units),
        unit_(unit),
        actor_(actor_for(combat, unit, Cause::command)) {}

  /// Whether the next command must wait for another round. All that a player sends after it then waits too.
  bool puts_off(CommandKind kind) {
    is_done_ = is_done_ || (has_acted_ && takes_a_round(kind, in_turns()));
    return is_done_ && kind != CommandKind::apply;
  }

  [[nodiscard]] bool has_acted() const { return has_acted_; }

  Verdict run(const Command& command) {
    const Verdict verdict = dispatch(command);
    LastCommandTable& last = combat_->last_commands;
    if (combat_->rules.keeps_last_commands && command.kind != CommandKind::apply) {
      last.tick.set(unit_, combat_->now());
      last.kind.set(unit_, command.kind);
      last.subject.set(unit_, command.subject);
      last.verdict.set(unit_, verdict);
    }
    if (verdict != Verdict::done) return verdict;
    const CommandKind kind = command.kind;
    has_acted_ = has_acted_ || takes_a_round(kind, in_turns());
    if (kind == CommandKind::cast || kind == CommandKind::cast_at || kind == CommandKind::custom)
      intents_->commands.busy_casters.push_back(unit_);
    if (kind <= CommandKind::stop) interrupt_cast(*combat_, intents_->modes, unit_, Interruption::command);
    return verdict;
  }

 private:
  [[nodiscard]] bool in_turns() const { return combat_->rules.catalog.turns; }
  [[nodiscard]] Fixed value(AttributeId attribute) const { return units_->value(attribute)[unit_]; }

  Verdict dispatch(const Command& command) {
    switch (command.kind) {
      case CommandKind::move: return move(command.point);
      case CommandKind::attack: return attack(command.target);
      case CommandKind::cast:
      case CommandKind::cast_at: return cast_ability(*combat_, *intents_, actor_, command);
      case CommandKind::apply: return apply(command);
      case CommandKind::custom: return run_game_command(command);
      case CommandKind::stop: return stop();
      case CommandKind::end_turn: intents_->commands.turn_ends = true; return Verdict::done;
      default: return use_item(*combat_, intents_->commands, actor_, command.kind, ItemId{command.subject});
    }
  }

  bool pay_ap(Fixed cost) {
    if (actor_.left(AttributeId::ap) < cost) return false;
    actor_.pay(AttributeId::ap, cost);
    return true;
  }

  Verdict stop() {
    if (in_turns()) return Verdict::done;
    if (forced_target(*combat_, unit_) != no_row) return Verdict::forced_target;
    give_order(*combat_, unit_, Order::hold);
    return Verdict::done;
  }

  Verdict move(Point goal) {
    if (units_->is_blocked(unit_, Control::move)) return Verdict::blocked;
    if (!in_turns()) {
      if (value(AttributeId::move_speed) == Fixed{}) return Verdict::cannot_move;
      if (forced_target(*combat_, unit_) != no_row) return Verdict::forced_target;
      give_order(*combat_, unit_, Order::move, UnitId::none,
                 aimed_place(*combat_, units_->team[unit_], goal));
      return Verdict::done;
    }

    const Fixed price = value(AttributeId::move_ap);
    const std::int64_t affordable =
        price > Fixed{} ? actor_.left(AttributeId::ap).wide() * Fixed::scale / price.raw : wide_max / 4;
    const TurnMove way = plan_turn_move(*combat_, combat_->space, unit_, goal, affordable);
    if (way.verdict != Verdict::done) return way.verdict;
    if (way.cost > affordable || !pay_ap(Fixed::thousandths(divide_up(way.cost * price.raw, Fixed::scale))))
      return Verdict::not_enough_ap;
    make_turn_move(*combat_, combat_->space, unit_, way);
    return Verdict::done;
  }

  Verdict attack(UnitId enemy) {
    const Row target = combat_->row_of(enemy);
    if (units_->is_blocked(unit_, Control::act)) return Verdict::blocked;
    if (value(AttributeId::attack) == Fixed{}) return Verdict::cannot_attack;
    if (target == no_row) return Verdict::no_target;
    if (units_->team[target] == units_->team[unit_]) return Verdict::wrong_target;
    if (units_->is_blocked(target, Control::targeting)) return Verdict::untargetable;
    if (const Row forced = forced_target(*combat_, unit_); forced != no_row && forced != target)
      return Verdict::forced_target;
    if (!in_turns()) {
      give_order(*combat_, unit_, Order::attack, enemy);
      return Verdict::done;
    }
    if (!reaches(*combat_, unit_, target, value(AttributeId::range))) return Verdict::out_of_range;
    if (!sees(*combat_, unit_, target)) return Verdict::no_sight;
    if (!pay_ap(value(AttributeId::attack_ap))) return Verdict::not_enough_ap;
    intents_->attacks.push_back({unit_, target});
    return Verdict::done;
  }

  Verdict apply(const Command& command) {
    const UnitId target = command.target != UnitId::none ? command.target : command.unit;
    if (combat_->row_of(target) == no_row) return Verdict::no_target;
    actor_.apply(target, EffectId{command.subject});
    return Verdict::done;
  }

  Verdict run_game_command(const Command& command) {
    const std::size_t queued = combat_->waves.next.size();
    Actor attempt = actor_;
    const Verdict verdict =
        combat_->rules.commands[static_cast<std::size_t>(command.subject)]->run(attempt, command);
    if (verdict == Verdict::done) {
      actor_ = attempt;
    } else {
      combat_->waves.next.resize(queued);
    }
    return verdict;
  }

  Combat* combat_;
  Intents* intents_;
  UnitTable* units_;
  Row unit_;
  Actor actor_;
  bool has_acted_ = false;
  bool is_done_ = false;
};

}  // namespace

CommandQueue::CommandQueue(Combat& combat, Intents& intents, std::span<const Command> commands)
    : combat_(&combat), intents_(&intents), commands_(commands), waiting_(combat.pool) {
  std::vector<Verdict>& verdicts = combat.report.verdicts;
  verdicts.clear();
  combat.report.events.clear();
  combat.rolls.salt = 0;
  if (combat.space.map) combat.space.map->turn_work = 0;
  combat.rolls.counts.clear();
  intents.commands.equips.clear();
  intents.commands.turn_ends = false;
  // All are judged before any concession counts, so that their order makes no difference.
  for (const Command& command : commands) verdicts.push_back(check_authority(combat, command));
  for (std::size_t position = 0; position < commands.size(); ++position) {
    const Command& command = commands[position];
    if (verdicts[position] != Verdict::done) continue;
    if (command.kind == CommandKind::salt) {
      combat.rolls.salt += mix(0, static_cast<std::uint32_t>(command.subject));
    } else if (command.kind == CommandKind::concede) {
      const Row seat = combat.seat_row(SeatId{command.subject});
      combat.seats.conceded.set(seat, 1);
      bool all = true;
      for (Row each = 0; each < combat.seats.rows(); ++each)
        all = all && (combat.seats.team[each] != combat.seats.team[seat] || combat.seats.conceded[each] != 0);
      combat.teams.conceded.set(combat.team_row(combat.seats.team[seat]), all ? 1 : 0);
    } else if (is_for_the_battle(command.kind)) {
      combat.seats.player.set(combat.seat_row(SeatId{command.subject}),
                              command.kind == CommandKind::stand_in ? Player::stand_in : Player::human);
    } else if (command.unit == UnitId::none) {
      intents_->commands.turn_ends = true;
    } else {
      waiting_.push_back(position);
    }
  }
  sort_stably_by(combat.pool, waiting_, [&](std::size_t position) { return commands[position].unit; });
}

void CommandQueue::run_round() {
  Combat& combat = *combat_;
  std::vector<Verdict>& verdicts = combat.report.verdicts;
  const auto unit_of = [&](std::size_t position) { return commands_[position].unit; };
  List<std::size_t> later(combat.pool);
  intents_->commands.holds_turn = false;
  for_each_run(waiting_, unit_of, [&](std::span<const std::size_t> positions) {
    const Row unit = combat.row_of(unit_of(positions.front()));
    if (unit == no_row) {
      for (const std::size_t position : positions) verdicts[position] = Verdict::no_such_unit;
      return;
    }
    CommandRunner runner(combat, *intents_, unit);
    for (const std::size_t position : positions) {
      if (runner.puts_off(commands_[position].kind)) {
        later.push_back(position);
      } else {
        verdicts[position] = runner.run(commands_[position]);
      }
    }
    intents_->commands.commanded.push_back(unit);
    intents_->commands.holds_turn = intents_->commands.holds_turn || runner.has_acted();
  });
  waiting_ = later;
}

bool CommandQueue::needs_another_round() {
  if (combat_->is_overloaded()) return false;
  if (waiting_.empty() && !(intents_->commands.holds_turn && is_turn_over(*combat_, intents_->commands)))
    return false;
  if (!is_decided(*combat_)) return true;
  for (const std::size_t position : waiting_) combat_->report.verdicts[position] = Verdict::battle_over;
  return false;
}

}  // namespace phalanx::sim
