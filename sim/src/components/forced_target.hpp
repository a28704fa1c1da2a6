#pragma once

#include "phalanx/sim/component.hpp"

namespace phalanx::sim::components {

/// The holder must fight the effect's source, whatever it would choose or is told.
class ForcedTarget final : public Component {
 public:
  explicit ForcedTarget(ComponentSetup& setup) {
    setup.describe("Taunts the holder, which must fight the effect's source.");
    setup.hook(Hook::compel);
    setup.foresee({.kind = Prospect::Kind::taunt});
  }
};

}  // namespace phalanx::sim::components
