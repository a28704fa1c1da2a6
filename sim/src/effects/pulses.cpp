#include "effects/held.hpp"
#include "effects/waves.hpp"
#include "numbers/chunks.hpp"

namespace phalanx::sim {
namespace {

struct NextPulse {
  Tick tick = Tick::never();
  std::int32_t number = 0;
};

NextPulse next_pulse_after(const EffectTable& effects, Row row, const Beat& beat, Tick after) {
  const Tick start = beat.restarts ? effects.refreshed_tick[row] : effects.applied_tick[row];
  const Tick first = start + (beat.first_after_ticks > 0 ? beat.first_after_ticks : beat.every.count);
  const std::int32_t done = after < first ? 0 : (after - first) / beat.every.count + 1;
  if (beat.pulses > 0 && done >= beat.pulses) return {};
  return {first + done * beat.every.count, done + 1};
}

void pulse_instance(Combat& combat, Row row) {
  Instance instance = held_instance(combat, row, Cause::pulse);
  for (const Part& part : combat.rules[combat.effects.effect[row]].parts) {
    if (!part.hooks.has(Hook::tick_pulse) || !combat.spend(work_cost::call)) continue;
    const NextPulse next = next_pulse_after(combat.effects, row, part.beat, combat.now() + -1);
    if (next.tick == combat.now()) part.component->pulse(instance, next.number);
  }
}

}  // namespace

void schedule_next_pulse(World& world, Row row) {
  Tick soonest = Tick::never();
  for (const Part& part : world.rules[world.effects.effect[row]].parts) {
    if (!part.hooks.has(Hook::tick_pulse)) continue;
    soonest = std::min(soonest, next_pulse_after(world.effects, row, part.beat, world.now()).tick);
  }
  world.effects.next_pulse_tick.set(row, soonest);
}

void pulse_by_tick(Combat& combat) {
  if (!combat.rules.hooks.has(Hook::tick_pulse)) return;
  const Lull lull(combat);
  const Tick now = combat.now();
  for_each_at_most(*combat.executor, combat.effects.next_pulse_tick.cells(), now.count, [&](Row row) {
    if (!combat.effects.has(row, InstanceFlag::suppressed)) pulse_instance(combat, row);
    schedule_next_pulse(combat, row);
  });
}

void pulse_by_turn(Combat& combat, Row unit) {
  const std::int32_t turn = combat.turns_ended(unit) + 1;
  const auto pulses = [&](EffectId effect) { return combat.rules[effect].hooks.has(Hook::turn_pulse); };
  for_each_in_force(combat, unit, pulses, [&](Row row) {
    Instance instance = held_instance(combat, row, Cause::pulse);
    const std::int32_t turns_held = turn - combat.effects.applied_turn[row];
    for (const Part& part : combat.rules[combat.effects.effect[row]].parts) {
      if (!part.hooks.has(Hook::turn_pulse) || turns_held % part.beat.every.count != 0) continue;
      const std::int32_t number = turns_held / part.beat.every.count;
      if (part.beat.pulses == 0 || number <= part.beat.pulses) part.component->pulse(instance, number);
    }
  });
}

}  // namespace phalanx::sim
