#include "effects/spending.hpp"

#include <algorithm>

#include "effects/held.hpp"

namespace phalanx::sim {

void SpendingLedger::Count::add(std::int32_t count, std::int32_t blow) {
  if (std::exchange(last_blow, blow) != blow) by_last_blow = 0;
  count = std::min(count, limits::max_stacks - total);
  total += count;
  by_last_blow += count;
}

void SpendingLedger::clear() {
  adds_.clear();
  stacks_.clear();
  marks_.clear();
}

void SpendingLedger::note(Combat& combat, std::size_t first) {
  for (Action& action : std::span(combat.waves.next).subspan(first)) {
    if (action.kind == Action::Kind::add) note_add(combat, action);

    if (action.kind == Action::Kind::remove_stacks || action.kind == Action::Kind::dispel)
      note_removal(combat, action);
    if (action.kind == Action::Kind::apply) note_mark(combat, action);
  }
}

void SpendingLedger::note_mark(Combat& combat, const Action& application) {
  const EffectId id{application.subject};
  const EffectDef& effect = combat.rules[id];
  if (effect.is_instant()) return;
  Count& marks = marks_[{subject_of(application.target), id}];
  std::int32_t room = effect.max_stacks - marks.total;
  if (effect.stacking == Stacking::independent) {
    room = limits::max_stacks;
  } else {
    for_each_held(
        combat, application.target, [&](EffectId held) { return held == id; },
        [&](Row row) { room -= stacks_left(combat, row); });
  }
  marks.add(std::min(application.count, std::max(room, 0)), occasion_.blow);
}

void SpendingLedger::note_costs(Combat& combat) {
  for (Action& action : combat.waves.next) {
    if (action.is_cost) note_add(combat, action);
  }
}

void SpendingLedger::note_add(const Combat& combat, Action& add) {
  add.spends = true;
  adds_[{combat.team_of(add.by.holder), add.target, AttributeId{add.subject}}] += add.amount.raw;
}

void SpendingLedger::note_landing(const Combat& combat, const Action& add) {
  adds_[{combat.team_of(add.by.holder), add.target, AttributeId{add.subject}}] -= add.amount.raw;
}

void SpendingLedger::note_removal(Combat& combat, const Action& action) {
  const EffectId named{action.subject};
  std::int32_t left = action.count;
  if (action.kind == Action::Kind::dispel) {
    for_each_dispellable(combat, action.target, *action.tags, [&](Row row) {
      if (left > 0 && take(combat, row, limits::max_stacks) > 0) --left;
    });
  } else if (named == EffectId::none) {
    take(combat, action.by.instance.row, left);
  } else {
    for_each_held(
        combat, action.target, [&](EffectId effect) { return effect == named; },
        [&](Row row) { left -= take(combat, row, left); });
  }
}

std::int32_t SpendingLedger::take(const Combat& combat, Row instance, std::int32_t count) {
  Count& spent = stacks_[subject_of(instance)];
  const std::int32_t taken = std::min(count, combat.effects.stacks[instance] - spent.total);
  spent.add(taken, occasion_.blow);
  return taken;
}

std::int64_t SpendingLedger::added_to(Row unit, AttributeId attribute) const {
  if (occasion_.team == Team::none || adds_.empty()) return 0;
  const auto found = adds_.find({occasion_.team, unit, attribute});
  return found != adds_.end() ? found->second : 0;
}

std::int32_t SpendingLedger::stacks_left(const Combat& combat, Row instance) const {
  const std::int32_t held = combat.effects.stacks[instance];
  if (occasion_.team == Team::none || stacks_.empty()) return held;
  const auto found = stacks_.find(subject_of(instance));
  return found != stacks_.end() ? held - found->second.before(occasion_.blow) : held;
}

}  // namespace phalanx::sim
