#pragma once

#include <algorithm>

#include "phalanx/sim/component.hpp"

namespace phalanx::sim::components {

/// Absorbs damage until it is used up.
class Shield final : public Component {
 public:
  explicit Shield(ComponentSetup& setup)
      : left_(setup.shield(setup.formula(setup.required("amount", "How much each stack absorbs.")))) {
    setup.describe("Absorbs damage until it is used up.");
    setup.hook(Hook::absorb);
    setup.hook(Hook::shape);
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
  Slot<Fixed> left_;
};

}  // namespace phalanx::sim::components
