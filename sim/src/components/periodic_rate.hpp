#pragma once

#include "phalanx/sim/component.hpp"

namespace phalanx::sim::components {

/// Pays a frozen rate for each interval.
class PeriodicRate : public Component {
 public:
  explicit PeriodicRate(ComponentSetup& setup)
      : every_(setup.interval(setup.required("every"))),
        per_second_(setup.formula(setup.required("per_second"))),
        type_(setup.damage_type(setup.optional("type"))),
        potency_(setup.slot<Fixed>()) {
    setup.pulse({every_});
  }

  void start(Instance& instance) const override { instance.set(potency_, instance.evaluate(per_second_)); }

 protected:
  [[nodiscard]] DamageTypeId type() const { return type_; }
  [[nodiscard]] Fixed due(const Instance& instance, std::int32_t number) const {
    return rate_share(instance.get(potency_) * instance.stacks(), every_, number, instance.tick_rate());
  }

 private:
  Duration every_;
  Formula per_second_;
  DamageTypeId type_;
  Slot<Fixed> potency_;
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
