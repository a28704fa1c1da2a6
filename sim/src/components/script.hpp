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
  /// Tells the computer of the actions.
  void foresee(ComponentSetup& setup, const Frequency& frequency) const;
  [[nodiscard]] const Formula& condition() const { return condition_; }

 private:
  enum class Verb : std::uint8_t { damage, heal, add, apply, dispel, remove_stacks, summon, move, terrain };

  struct ScriptedAction {
    Verb verb = Verb::damage;
    Formula::Party to = Formula::Party::holder;
    /// In place of `to`.
    SelectorId selector = SelectorId::none;
    /// The amount, the number of stacks or a distance.
    Formula amount;
    /// A damage type, attribute, effect, unit type, way or terrain.
    std::int32_t subject = 0;
    std::int32_t count = 0;
    Tags tags;
    Formula::Party anchor = Formula::Party::holder;
    /// Where terrain is laid in place of under the unit, and over which terrains.
    std::optional<Point> at;
    TerrainSet only = ~TerrainSet{0};
  };

  static ScriptedAction read_action(ComponentSetup& setup, const Field& entry, Reads reads);
  static void read_verb(ComponentSetup& setup, Keys& keys, const Field& field, Reads reads,
                        ScriptedAction& action);
  static void act(Instance& instance, const ScriptedAction& action, UnitId to, const Inputs& inputs);

  Formula condition_;
  std::vector<ScriptedAction> actions_;
};

}  // namespace phalanx::sim::components
