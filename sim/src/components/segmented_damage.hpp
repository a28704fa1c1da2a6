#pragma once

#include <string>

#include "phalanx/sim/component.hpp"

namespace phalanx::sim::components {

/// Pays a frozen total in equal segments, the first on the next tick.
class SegmentedDamage final : public Component {
 public:
  explicit SegmentedDamage(ComponentSetup& setup)
      : amount_(setup.formula(setup.required(
            "total", "All the damage for each stack, which is frozen when the effect is applied."))),
        total_(setup.potency(amount_)),
        segments_(setup.optional("segments", "How many parts there are; 4 by default.")
                      .integer(1, limits::max_value, 4)),
        type_(setup.damage_type(setup.optional("type", "The damage type; `physical` by default."))) {
    setup.describe("Deals a total in equal parts, the first on the next tick.");
    const Duration half_a_second = Duration::ticks((setup.catalog().tick_rate + 1) / 2);
    const Duration every = setup.interval(
        setup.optional("every", "The time between two parts; half a second by default."), half_a_second);
    setup.pulse({.every = every, .first_after_ticks = 1, .pulses = segments_, .restarts = true});
    setup.foresee({Prospect::Kind::damage, amount_, number(type_), Frequency::single(), true});

    const std::int64_t ticks = 1 + std::int64_t{segments_ - 1} * every.count;
    if (every.in_turns()) {
      setup.optional("every").error("cannot be in turns here; periodic_damage can");
    } else if (ticks > limits::max_ticks) {
      setup.keys().error("would last longer than the limit of " + std::to_string(limits::max_ticks) +
                         " ticks");
    } else {
      setup.last_at_least(static_cast<std::int32_t>(ticks));
    }
  }

  void pulse(Instance& instance, std::int32_t number) const override {
    const Fixed total = instance.stacked(total_);
    const Fixed segment{total.raw / segments_};
    instance.pulse_damage(number < segments_ ? segment : total - segment * (segments_ - 1), type_);
  }

 private:
  Formula amount_;
  Slot<Fixed> total_;
  std::int32_t segments_;
  DamageTypeId type_;
};

}  // namespace phalanx::sim::components
