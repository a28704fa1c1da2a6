#pragma once

#include "components/hit_filter.hpp"
#include "phalanx/sim/component.hpp"

namespace phalanx::sim::components {

/// Rewrites an incoming hit before its damage type's formula.
class PreDamage final : public Component {
 public:
  explicit PreDamage(ComponentSetup& setup)
      : filter_(setup),
        condition_(setup.formula(setup.optional("if"), reads)),
        amount_(setup.formula(setup.required("amount"), reads)) {
    setup.hook(Hook::pre_damage);
  }

  void pre_damage(Instance& instance, Hit& hit) const override {
    const Inputs inputs{hit.attacker, hit.amount};
    if (filter_.admits(hit.cause, hit.type) && instance.passes(condition_, inputs)) {
      hit.amount = instance.evaluate(amount_, inputs);
    }
  }

 private:
  static constexpr Reads reads{.other = true, .event_amount = true, .hit = true};

  HitFilter filter_;
  Formula condition_;
  Formula amount_;
};

}  // namespace phalanx::sim::components
