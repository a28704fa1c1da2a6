#pragma once

#include <array>

#include "phalanx/sim/component.hpp"

namespace phalanx::sim::components {

/// Other units in the radius, or those that a selector picks, hold an effect. The engine finds them for all
/// auras at once.
class Aura final : public Component {
 public:
  explicit Aura(ComponentSetup& setup) {
    setup.describe("Gives an effect to the other units in a radius, or to those that a selector picks.");
    if (const Field to = setup.optional(
            "to", "A selector of the units that hold the effect, in place of `radius` and `affects`.")) {
      setup.give_aura(setup.required("effect"), {}, {}, setup.selector(to, {}, Side::allies));
      return;
    }
    const Fixed radius = setup.required("radius", "How far it reaches.").size();
    const Side affects =
        setup.optional("affects", "Whom it reaches; `allies` by default.").choice(side_names, Side::allies);
    setup.give_aura(setup.required("effect", "The effect that they hold while it reaches them."), radius,
                    affects);
  }
};

}  // namespace phalanx::sim::components
