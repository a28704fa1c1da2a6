#pragma once

#include "components/script.hpp"
#include "phalanx/sim/component.hpp"

namespace phalanx::sim::components {

/// Makes an attack on the holder miss, and may run actions when it does.
class Evade final : public Component {
 public:
  explicit Evade(ComponentSetup& setup)
      : script_(
            setup, setup.optional("do", "Actions that run when it does."),
            setup.optional("if", "A formula that must hold, such as `chance(0.2)`. `other` is the attacker."),
            {.other = true, .event_amount = true, .hit = true}) {
    setup.describe("Makes an attack on the holder miss.");
    setup.hook(Hook::evade);
    setup.foresee({.kind = Prospect::Kind::rewrite_hits,
                   .amount = Formula::constant({}),
                   .condition = script_.condition()});
  }

  bool evade(Instance& instance, const Hit& attack) const override {
    return script_.run(instance, {attack.attacker, attack.amount});
  }

 private:
  Script script_;
};

}  // namespace phalanx::sim::components
