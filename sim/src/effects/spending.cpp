#include "effects/spending.hpp"

#include <algorithm>

#include "effects/held.hpp"

namespace phalanx::sim {

void Spending::Count::add(std::int32_t count, std::int32_t blow) {
  if (std::exchange(last_blow, blow) != blow) by_last_blow = 0;
  count = std::min(count, limits::max_stacks - total);
  total += count;
  by_last_blow += count;
}

void Spending::clear() {
  adds_.clear();
  stacks_.clear();
  marks_.clear();
}

void Spending::note(World& world, std::size_t first) {
  for (Action& action : std::span(world.intents.next_wave).subspan(first)) {
    if (action.kind == Action::Kind::add) note_add(world, action);

    if (action.kind == Action::Kind::remove_stacks || action.kind == Action::Kind::dispel)
      note_removal(world, action);
    if (action.kind == Action::Kind::apply) note_mark(world, action);
  }
}

void Spending::note_mark(World& world, const Action& application) {
  const EffectId id{application.subject};
  const EffectDef& effect = world.rules[id];
  if (effect.is_instant()) return;
  Count& marks = marks_[{subject_of(application.target), id}];
  std::int32_t room = effect.max_stacks - marks.total;
  if (effect.stacking == Stacking::independent) {
    room = limits::max_stacks;
  } else {
    for_each_held(
        world, application.target, [&](EffectId held) { return held == id; },
        [&](Row row) { room -= stacks_left(world, row); });
  }
  marks.add(std::min(application.count, std::max(room, 0)), occasion_.blow);
}

void Spending::note_costs(World& world) {
  for (Action& action : world.intents.next_wave) {
    if (action.is_cost) note_add(world, action);
  }
}

void Spending::note_add(const World& world, Action& add) {
  add.spends = true;
  adds_[{world.team_of(add.by.holder), add.target, AttributeId{add.subject}}] += add.amount.raw;
}

void Spending::note_landing(const World& world, const Action& add) {
  adds_[{world.team_of(add.by.holder), add.target, AttributeId{add.subject}}] -= add.amount.raw;
}

void Spending::note_removal(World& world, const Action& action) {
  const EffectId named{action.subject};
  std::int32_t left = action.count;
  if (action.kind == Action::Kind::dispel) {
    for_each_dispellable(world, action.target, *action.tags, [&](Row row) {
      if (left > 0 && take(world, row, limits::max_stacks) > 0) --left;
    });
  } else if (named == EffectId::none) {
    take(world, action.by.instance.row, left);
  } else {
    for_each_held(
        world, action.target, [&](EffectId effect) { return effect == named; },
        [&](Row row) { left -= take(world, row, left); });
  }
}

std::int32_t Spending::take(const World& world, Row instance, std::int32_t count) {
  Count& spent = stacks_[subject_of(instance)];
  const std::int32_t taken = std::min(count, world.effects.stacks[instance] - spent.total);
  spent.add(taken, occasion_.blow);
  return taken;
}

std::int64_t Spending::added_to(Row unit, AttributeId attribute) const {
  if (occasion_.team == Team::none || adds_.empty()) return 0;
  const auto found = adds_.find({occasion_.team, unit, attribute});
  return found != adds_.end() ? found->second : 0;
}

std::int32_t Spending::stacks_left(const World& world, Row instance) const {
  const std::int32_t held = world.effects.stacks[instance];
  if (occasion_.team == Team::none || stacks_.empty()) return held;
  const auto found = stacks_.find(subject_of(instance));
  return found != stacks_.end() ? held - found->second.before(occasion_.blow) : held;
}

}  // namespace phalanx::sim
