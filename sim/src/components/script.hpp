#pragma once

#include <cstdint>
#include <vector>

#include "phalanx/sim/component.hpp"

namespace phalanx::sim::components {

/// The keys `do` and `if`: a list of actions, and the condition on which they run.
class Script {
 public:
  Script(ComponentSetup& setup, Reads reads);

  void run(Instance& instance, const Inputs& inputs) const;

 private:
  enum class Verb : std::uint8_t { damage, heal, add, apply, dispel, remove_stacks, summon };

  struct Line {
    Verb verb = Verb::damage;
    Formula::Party to = Formula::Party::holder;
    Formula amount;
    /// A damage type, attribute, effect or unit type.
    std::int32_t subject = 0;
    std::int32_t count = 0;
    Tags tags;
  };

  static Line read_line(ComponentSetup& setup, const Field& entry, Reads reads);

  Formula condition_;
  std::vector<Line> lines_;
};

}  // namespace phalanx::sim::components
