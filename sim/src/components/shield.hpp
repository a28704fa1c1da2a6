#pragma once

#include <algorithm>

#include "phalanx/sim/component.hpp"

namespace phalanx::sim::components {

/// Absorbs damage until it is used up.
class Shield final : public Component {
 public:
  explicit Shield(ComponentSetup& setup)
      : amount_(setup.formula(setup.required("amount"))),
        potency_(setup.slot<Fixed>()),
        left_(setup.slot<Fixed>()) {
    setup.hook(Hook::absorb);
    setup.hook(Hook::shape);
  }

  void start(Instance& instance) const override {
    instance.set(potency_, std::max(Fixed{}, instance.evaluate(amount_)));
    instance.set(left_, instance.get(potency_));
  }

  void restack(Instance& instance, bool gained) const override {
    const Fixed full = instance.get(potency_) * instance.stacks();
    instance.set(left_, gained ? full : std::min(instance.get(left_), full));
  }

  Fixed absorb(Instance& instance, Fixed damage) const override {
    const Fixed taken = std::min(damage, instance.get(left_));
    instance.set(left_, instance.get(left_) - taken);
    return taken;
  }

  void shape(const Instance& instance, Shape& shape) const override {
    shape.show_shield(instance.get(left_));
  }

 private:
  Formula amount_;
  Slot<Fixed> potency_;
  Slot<Fixed> left_;
};

}  // namespace phalanx::sim::components
