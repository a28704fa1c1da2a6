#include "effects/casts.hpp"

#include "effects/waves.hpp"
#include "numbers/arithmetic.hpp"

namespace phalanx::sim {

namespace {

/// Moves the end of a wait, and gives the seconds or turns that are left of it.
Fixed shift_wait(const World& world, Column<std::int32_t>& ends, Row row, Row unit, Duration full,
                 Fixed change) {
  const std::int32_t now = world.clock_for(full, unit);
  const std::int64_t steps_a_second = full.in_turns() ? 1 : world.rules.catalog.tick_rate;
  const bool resets = change == Fixed::lowest();
  if (ends[row] == Tick::never().count && !resets) return Fixed::highest();
  const std::int64_t before = std::max(ends[row], now) - now;
  // In real time an ability comes at most once a tick, whatever resets it.
  const std::int64_t least = !world.rules.catalog.turns && before > 0 ? 1 : 0;
  const std::int64_t left = std::clamp<std::int64_t>(
      resets ? 0 : before + divide_nearest(change.raw * steps_a_second, Fixed::scale), least,
      limits::max_ticks);
  if (left != before) ends.set(row, now + static_cast<std::int32_t>(left));
  return Fixed::thousandths((left > least ? left : 0) * Fixed::scale / steps_a_second);
}

}  // namespace

void clear_cast(World& world, Row caster) {
  Table& table = world.casts.table();
  for (std::size_t column = 1; column < table.columns(); ++column) table.set(column, caster, 0);
  world.casts.ability.set(caster, AbilityId::none);
}

void interrupt_cast(Combat& combat, Row caster, Interruption why, UnitId by, std::int32_t root) {
  if (!is_casting(combat, caster)) return;
  const AbilityId ability = combat.casts.ability[caster];
  combat.log({.kind = EventKind::interrupt,
              .source = by,
              .target = combat.units.id[caster],
              .subject = number(ability),
              .amount = Fixed::whole(number(why))});
  raise(combat, {caster,
                 {.signal = Signal::interrupted,
                  .cause = Cause::ability,
                  .other = combat.casts.target[caster],
                  .ability = ability},
                 root});
  clear_cast(combat, caster);
}

void change_cooldowns(Combat& combat, const Action& action) {
  CooldownTable& cooldowns = combat.cooldowns;
  const std::span<const AbilityId> named = combat.waves.details_of(action).abilities;
  const UnitId id = combat.units.id[action.target];
  for (auto [row, end] = cooldowns.table().find_rows(std::array{number(id)});
       row < end && combat.spend(work_cost::call); ++row) {
    if (!named.empty() && std::ranges::find(named, cooldowns.ability[row]) == named.end()) continue;
    const AbilityDef& ability = combat.rules[cooldowns.ability[row]];
    const std::pair before(cooldowns.ready_at[row], cooldowns.recharged_at[row]);
    Fixed left = shift_wait(combat, cooldowns.ready_at, row, action.target, ability.cooldown, action.amount);
    if (cooldowns.charges[row] < ability.charges)
      left = shift_wait(combat, cooldowns.recharged_at, row, action.target, ability.recharge, action.amount);
    if (before == std::pair(cooldowns.ready_at[row], cooldowns.recharged_at[row])) continue;
    combat.log({EventKind::cooldown, action.by.cause, action.by.credited, id, action.by.effect,
                EffectUid::none, number(cooldowns.ability[row]), left},
               action.by.instance);
  }
}

}  // namespace phalanx::sim
