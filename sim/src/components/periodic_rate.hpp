#pragma once

#include "phalanx/sim/component.hpp"

namespace phalanx::sim::components {

/// Pays a frozen rate for each interval.
class PeriodicRate : public Component {
 public:
  PeriodicRate(ComponentSetup& setup, Prospect::Kind kind)
      : every_(setup.interval(setup.required("every", "The time between two pulses."))),
        per_second_(setup.formula(setup.required(
            "per_second", "The rate for each stack, which is frozen when the effect is applied."))),
        potency_(setup.potency(per_second_)),
        type_(setup.damage_type(
            setup.optional("type", "The damage type; `physical` by default. A heal ignores it."))) {
    setup.pulse({every_});
    setup.foresee({kind, per_second_, number(type_), Frequency::steady(), true});
  }

 protected:
  [[nodiscard]] DamageTypeId type() const { return type_; }
  [[nodiscard]] Fixed due(const Instance& instance, std::int32_t number) const {
    return rate_share(instance.stacked(potency_), every_, number, instance.tick_rate());
  }

 private:
  Duration every_;
  Formula per_second_;
  Slot<Fixed> potency_;
  DamageTypeId type_;
};

class PeriodicDamage final : public PeriodicRate {
 public:
  explicit PeriodicDamage(ComponentSetup& setup) : PeriodicRate(setup, Prospect::Kind::damage) {
    setup.describe("Damages the holder at a rate.");
  }

  void pulse(Instance& instance, std::int32_t number) const override {
    instance.pulse_damage(due(instance, number), type());
  }
};

class PeriodicHeal final : public PeriodicRate {
 public:
  explicit PeriodicHeal(ComponentSetup& setup) : PeriodicRate(setup, Prospect::Kind::heal) {
    setup.describe("Heals the holder at a rate.");
  }

  void pulse(Instance& instance, std::int32_t number) const override {
    instance.pulse_heal(due(instance, number));
  }
};

}  // namespace phalanx::sim::components
