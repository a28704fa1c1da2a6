#pragma once

#include "phalanx/sim/component.hpp"

namespace phalanx::sim::components {

/// Pays a frozen rate for each interval.
class PeriodicRate : public Component {
 public:
  explicit PeriodicRate(ComponentSetup& setup)
      : every_(setup.interval(setup.required("every"))),
        potency_(setup.potency(setup.formula(setup.required("per_second")))),
        type_(setup.damage_type(setup.optional("type"))) {
    setup.pulse({every_});
  }

 protected:
  [[nodiscard]] DamageTypeId type() const { return type_; }
  [[nodiscard]] Fixed due(const Instance& instance, std::int32_t number) const {
    return rate_share(instance.stacked(potency_), every_, number, instance.tick_rate());
  }

 private:
  Duration every_;
  Slot<Fixed> potency_;
  DamageTypeId type_;
};

class PeriodicDamage final : public PeriodicRate {
 public:
  using PeriodicRate::PeriodicRate;

  void pulse(Instance& instance, std::int32_t number) const override {
    instance.pulse_damage(due(instance, number), type());
  }
};

class PeriodicHeal final : public PeriodicRate {
 public:
  using PeriodicRate::PeriodicRate;

  void pulse(Instance& instance, std::int32_t number) const override {
    instance.pulse_heal(due(instance, number));
  }
};

}  // namespace phalanx::sim::components
