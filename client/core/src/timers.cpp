#include "phalanx/client/timers.hpp"

#include <algorithm>

#include "named_table.hpp"

namespace phalanx::client {
namespace {

/// Null if the list has no such id.
template <class Entry, class Id>
const Entry* facts_for(const std::vector<Entry>& list, Id id) {
  return number(id) >= 0 && number(id) < std::ssize(list) ? &list[index(id)] : nullptr;
}

std::int32_t count_until(std::int64_t end, std::int32_t now) {
  return static_cast<std::int32_t>(std::clamp<std::int64_t>(end - now, 0, sim::Tick::never().count));
}

/// `whole` says which of the unit's clocks `end` is on.
sim::Duration time_until(const sim::State& state, sim::UnitId unit, std::int32_t end, sim::Duration whole) {
  if (end == sim::Tick::never().count) return sim::Duration::permanent();
  const std::int32_t left =
      count_until(end, whole.in_turns() ? turns_ended(state, unit) : read_clock(state, "tick"));
  if (left == 0) return {};
  return {whole.in_turns() ? sim::Duration::Unit::turns : sim::Duration::Unit::ticks, left};
}

std::optional<sim::Duration> ability_time_left(const sim::State& state, const sim::Facts& facts,
                                               sim::UnitId unit, sim::AbilityId ability,
                                               std::string_view column,
                                               sim::Duration sim::AbilityFacts::* whole) {
  const sim::AbilityFacts* known = facts_for(facts.abilities, ability);
  const NamedTable cooldowns(state, "cooldowns");
  const auto [row, end] = cooldowns.rows_with({number(unit), number(ability)});
  if (known == nullptr || row == end) return std::nullopt;
  return time_until(state, unit, cooldowns.cell(row, column), known->*whole);
}

}  // namespace

std::optional<sim::Duration> time_left(const sim::State& state, const sim::Facts& facts,
                                       const Effect& effect) {
  const sim::EffectFacts* known = facts_for(facts.effects, effect.effect);
  const NamedTable effects(state, "effects");
  const auto [row, end] =
      effects.rows_with({number(effect.holder), number(effect.effect), number(effect.uid)});
  if (known == nullptr || row == end) return std::nullopt;
  if ((static_cast<std::uint32_t>(effects.cell(row, "flags")) & bit(sim::InstanceFlag::in_field)) != 0)
    return sim::Duration::permanent();
  return time_until(state, effect.holder, effects.cell(row, "ends_at"), known->duration);
}

std::optional<sim::Duration> cast_time_left(const sim::State& state, const sim::Facts& facts,
                                            sim::UnitId unit) {
  const NamedTable casts(state, "casts");
  const auto [row, end] = casts.rows_with({number(unit)});
  const sim::AbilityFacts* known =
      row < end ? facts_for(facts.abilities, sim::AbilityId{casts.cell(row, "ability")}) : nullptr;
  if (known == nullptr) return std::nullopt;
  return time_until(state, unit, casts.cell(row, "ends_at"),
                    casts.cell(row, "next_pulse_at") != 0 ? known->channel : known->cast_time);
}

std::optional<sim::Duration> cooldown_left(const sim::State& state, const sim::Facts& facts, sim::UnitId unit,
                                           sim::AbilityId ability) {
  return ability_time_left(state, facts, unit, ability, "ready_at", &sim::AbilityFacts::cooldown);
}

std::optional<sim::Duration> recharge_left(const sim::State& state, const sim::Facts& facts, sim::UnitId unit,
                                           sim::AbilityId ability) {
  return ability_time_left(state, facts, unit, ability, "recharged_at", &sim::AbilityFacts::recharge);
}

std::optional<Turn> turn_in(const sim::State& state, const sim::Facts& facts) {
  Turn turn{sim::Team{read_clock(state, "active_team")},
            active_unit(state),
            {read_clock(state, "turn_began_tick")}};
  if (turn.team == sim::Team::none) return std::nullopt;
  if (facts.turn_ticks > 0)
    turn.ticks_left =
        count_until(std::int64_t{turn.began.count} + facts.turn_ticks, read_clock(state, "tick"));
  return turn;
}

}  // namespace phalanx::client
