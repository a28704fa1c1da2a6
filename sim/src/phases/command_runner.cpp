#include "phases/command_runner.hpp"

#include "phases/abilities.hpp"
#include "phases/order_checks.hpp"
#include "phases/orders.hpp"
#include "phases/seats.hpp"
#include "phases/steering.hpp"
#include "space/distance.hpp"
#include "space/turn_moves.hpp"

namespace phalanx::sim {
namespace {

/// Whether in real time a command only sets an order that stands.
bool is_standing_order(CommandKind kind) {
  return is_a_move(kind) || kind == CommandKind::attack || kind == CommandKind::stop;
}

/// Whether a command uses up its unit's round. The others only set an order that stands, or are a scenario's
/// own.
bool takes_a_round(CommandKind kind, bool in_turns) {
  if (is_standing_order(kind)) return in_turns && kind != CommandKind::stop;
  return kind != CommandKind::end_turn && kind != CommandKind::apply;
}

}  // namespace

CommandRunner::CommandRunner(Combat& combat, Intents& intents, Row unit, List<QueuedOrder>& queue)
    : combat_(&combat),
      intents_(&intents),
      units_(&combat.units),
      unit_(unit),
      queue_(&queue),
      actor_(actor_for(combat, unit, Cause::command)) {}

bool CommandRunner::puts_off(CommandKind kind) {
  is_done_ = is_done_ || (has_acted_ && takes_a_round(kind, in_turns()));
  return is_done_ && kind != CommandKind::apply;
}

Verdict CommandRunner::run(const Command& command, Issuer issuer) {
  if (issuer == Issuer::release) {
    queue_->clear();
    give_order(*combat_, unit_, Order::none);
    units_->set(unit_, UnitFlag::self_ordered, false);
    return Verdict::done;
  }
  if (issuer == Issuer::queue && !queue_->empty()) queue_->erase(queue_->begin());
  const bool waits = command.queue && !in_turns() && has_orders_from_outside();
  const Verdict verdict = waits ? enqueue(command) : run_now(command, issuer);
  LastCommandTable& last = combat_->last_commands;
  if (combat_->rules.keeps_last_commands && command.kind != CommandKind::apply && !waits) {
    last.tick.set(unit_, combat_->now());
    last.kind.set(unit_, command.kind);
    last.subject.set(unit_, command.subject);
    last.verdict.set(unit_, verdict);
  }
  return verdict;
}

bool CommandRunner::has_orders_from_outside() const {
  return !units_->has(unit_, UnitFlag::self_ordered) && (!queue_->empty() || !is_idle(*combat_, unit_));
}

Verdict CommandRunner::enqueue(const Command& command) {
  if (queue_->size() >= limits::max_queued_orders) return Verdict::queue_full;
  const CommandKind kind = command.kind;
  const bool has_target =
      kind == CommandKind::attack || (kind == CommandKind::cast && command.target != UnitId::none);
  if (has_target && combat_->known_row(unit_, command.target) == no_row &&
      !combat_->knows_corpse(units_->allegiance[unit_], command.target))
    return Verdict::no_target;
  queue_->push_back({kind, has_target ? command.target : UnitId::none,
                     is_standing_order(kind) ? 0 : command.subject,
                     is_a_move(kind) || kind == CommandKind::cast_at ? command.point : Point{}});
  return Verdict::done;
}

Verdict CommandRunner::run_now(const Command& command, Issuer issuer) {
  const Verdict verdict = dispatch(command);
  if (verdict != Verdict::done) return verdict;
  const CommandKind kind = command.kind;
  has_acted_ = has_acted_ || takes_a_round(kind, in_turns());
  if (kind == CommandKind::cast || kind == CommandKind::cast_at || kind == CommandKind::custom)
    intents_->commands.busy_casters.push_back(unit_);
  if (is_standing_order(kind)) {
    if (is_casting(*combat_, unit_)) intents_->modes.bits[unit_] &= ~bit(SteeringMode::casting);
    interrupt_cast(*combat_, unit_, Interruption::command);
    if (!in_turns()) note_standing_order(command, issuer);
  }
  return verdict;
}

void CommandRunner::note_standing_order(const Command& command, Issuer issuer) {
  if (issuer != Issuer::queue) queue_->clear();
  units_->set(unit_, UnitFlag::self_ordered, issuer == Issuer::self);
  if (command.kind != CommandKind::attack_move) return;
  queue_->insert(queue_->begin(), {.kind = command.kind,
                                   .point = {units_->order_x[unit_], units_->order_y[unit_]},
                                   .stage = OrderStage::walking});
}

Verdict CommandRunner::dispatch(const Command& command) {
  switch (command.kind) {
    case CommandKind::attack_move:
    case CommandKind::move: return move(command.point);
    case CommandKind::attack: return attack(command.target);
    case CommandKind::cast:
    case CommandKind::cast_at: return cast_ability(*combat_, *intents_, actor_, command);
    case CommandKind::apply: return apply(command);
    case CommandKind::custom: return run_game_command(command);
    case CommandKind::stop: return stop();
    case CommandKind::end_turn: end_turn(*combat_, intents_->commands, command); return Verdict::done;
    default: return use_item(*combat_, intents_->commands, actor_, command.kind, ItemId{command.subject});
  }
}

Verdict CommandRunner::stop() {
  if (in_turns()) return Verdict::done;
  if (forced_target(*combat_, unit_) != no_row) return Verdict::forced_target;
  give_order(*combat_, unit_, Order::hold);
  return Verdict::done;
}

Verdict CommandRunner::move(Point goal) {
  if (const Verdict verdict = check_mover(*combat_, unit_); verdict != Verdict::done) return verdict;
  if (!in_turns()) {
    give_order(*combat_, unit_, Order::move, UnitId::none, aimed_place(*combat_, units_->team[unit_], goal));
    return Verdict::done;
  }

  const std::int64_t affordable = affordable_way(*combat_, unit_, actor_.left(AttributeId::ap));
  const TurnMove way = plan_turn_move(*combat_, combat_->space, unit_, goal, affordable);
  if (way.verdict != Verdict::done) return way.verdict;
  if (way.cost > affordable) return Verdict::not_enough_ap;
  const TurnMove walked = meet_the_unseen(*combat_, combat_->space, unit_, way);
  const Fixed price = price_of_way(*combat_, unit_, walked.cost);
  if (actor_.left(AttributeId::ap) < price) return Verdict::not_enough_ap;
  actor_.pay(AttributeId::ap, price);
  make_turn_move(*combat_, combat_->space, unit_, walked);
  return Verdict::done;
}

Verdict CommandRunner::attack(UnitId enemy) {
  const Row target = combat_->known_row(unit_, enemy);
  Verdict verdict = check_attacker(*combat_, unit_);
  if (verdict == Verdict::done) verdict = check_attack_target(*combat_, unit_, target);
  if (verdict == Verdict::done) verdict = check_attack_price(*combat_, unit_, actor_.left(AttributeId::ap));
  if (verdict != Verdict::done) return verdict;
  if (in_turns()) {
    actor_.pay(AttributeId::ap, units_->value(AttributeId::attack_ap)[unit_]);
    intents_->attacks.push_back({unit_, target});
  } else {
    give_order(*combat_, unit_, Order::attack, enemy);
  }
  return Verdict::done;
}

Verdict CommandRunner::apply(const Command& command) {
  const UnitId target = command.target != UnitId::none ? command.target : command.unit;
  if (combat_->row_of(target) == no_row) return Verdict::no_target;
  actor_.apply(target, EffectId{command.subject});
  return Verdict::done;
}

Verdict CommandRunner::run_game_command(const Command& command) {
  Waves& waves = combat_->waves;
  const std::array queued{waves.next.size(), waves.zones.size(), waves.rises.size(),
                          waves.dismissed_corpses.size()};
  Actor attempt = actor_;
  Command known = command;
  if (combat_->has_fog() && command.target != UnitId::none &&
      combat_->known_row(unit_, command.target) == no_row &&
      !combat_->knows_corpse(units_->allegiance[unit_], command.target))
    known.target = unknown_unit;
  const Verdict verdict =
      combat_->rules.commands[static_cast<std::size_t>(command.subject)]->run(attempt, known);
  if (verdict == Verdict::done) {
    actor_ = attempt;
  } else {
    waves.next.resize(queued[0]);
    waves.zones.resize(queued[1]);
    waves.rises.resize(queued[2]);
    waves.dismissed_corpses.resize(queued[3]);
  }
  return verdict;
}

}  // namespace phalanx::sim
