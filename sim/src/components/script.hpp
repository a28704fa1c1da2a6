#pragma once

#include <vector>

#include "phalanx/sim/component.hpp"

namespace phalanx::sim::components {

/// A list of actions, and the key `if`: the condition on which they run.
class Script {
 public:
  Script(ComponentSetup& setup, const Field& actions, Reads reads);

  /// Whether the condition held.
  bool run(Instance& instance, const Inputs& inputs) const;

 private:
  enum class Verb : std::uint8_t { damage, heal, add, apply, dispel, remove_stacks, summon, move };

  struct Line {
    Verb verb = Verb::damage;
    Formula::Party to = Formula::Party::holder;
    /// In place of `to`.
    SelectorId selector = SelectorId::none;
    /// Also stacks and distance.
    Formula amount;
    /// A damage type, attribute, effect, unit type or way.
    std::int32_t subject = 0;
    std::int32_t count = 0;
    Tags tags;
    Formula::Party anchor = Formula::Party::holder;
  };

  static Line read_line(ComponentSetup& setup, const Field& entry, Reads reads);
  static void read_verb(ComponentSetup& setup, Keys& keys, const Field& field, Reads reads, Line& line);
  static void act(Instance& instance, const Line& line, UnitId to, const Inputs& inputs);

  Formula condition_;
  std::vector<Line> lines_;
};

}  // namespace phalanx::sim::components
