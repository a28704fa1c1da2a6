#pragma once

#include "components/script.hpp"
#include "phalanx/sim/component.hpp"

namespace phalanx::sim::components {

/// Runs actions on a beat.
class Periodic final : public Component {
 public:
  explicit Periodic(ComponentSetup& setup)
      : script_(setup, setup.required("do", "The actions of each pulse."),
                setup.optional("if", "A formula that must hold for a pulse to act."), {}) {
    setup.describe("Runs actions at an interval.");
    const Duration every = setup.interval(setup.required("every", "The time between two pulses."));
    setup.pulse({every});
    script_.foresee(setup, Frequency::every(every, setup.catalog().tick_rate));
  }

  void pulse(Instance& instance, std::int32_t /*number*/) const override { script_.run(instance, {}); }

 private:
  Script script_;
};

}  // namespace phalanx::sim::components
