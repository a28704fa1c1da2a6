#pragma once

#include <array>

#include "phalanx/sim/component.hpp"

namespace phalanx::sim::components {

/// Other units in the radius, or those that a selector picks, hold an effect. The engine finds them for all
/// auras at once.
class Aura final : public Component {
 public:
  explicit Aura(ComponentSetup& setup) {
    if (const Field to = setup.optional("to")) {
      setup.give_aura(setup.required("effect"), {}, {}, setup.selector(to, {}, Side::allies));
      return;
    }
    const Fixed radius = setup.required("radius").size();
    const Side affects = setup.optional("affects").choice(side_names, Side::allies);
    setup.give_aura(setup.required("effect"), radius, affects);
  }
};

}  // namespace phalanx::sim::components
