#pragma once

#include <algorithm>
#include <cstdint>

#include "phalanx/sim/component.hpp"

namespace own_game {

namespace sim = phalanx::sim;

/// Each attack in a row on one target raises `attack` by `percent`, up to `most` times.
class Momentum final : public sim::Component {
 public:
  explicit Momentum(sim::ComponentSetup& setup)
      : percent_(setup.required("percent", "What each attack in a row adds to `attack`.").amount()),
        most_(setup.optional("most", "How many attacks count; 5 by default.").integer(1, 100, 5)),
        last_target_(setup.slot<sim::UnitId>()),
        streak_(setup.slot<std::int32_t>()) {
    setup.describe("Attacks in a row on one target raise `attack`.");
    setup.listen(sim::Signal::after_attack);
    setup.hook(sim::Hook::shape);
  }

  void react(sim::Instance& instance, const sim::Occurrence& attack) const override {
    const std::int32_t so_far = attack.other == instance.get(last_target_) ? instance.get(streak_) : 0;
    instance.set(streak_, std::clamp(so_far, 0, most_ - 1) + 1);
    instance.set(last_target_, attack.other);
  }

  void shape(const sim::Instance& instance, sim::Shape& shape) const override {
    shape.add_percent(sim::AttributeId::attack, percent_ * instance.get(streak_));
  }

 private:
  sim::Fixed percent_;
  std::int32_t most_;
  sim::Slot<sim::UnitId> last_target_;
  sim::Slot<std::int32_t> streak_;
};

}  // namespace own_game
