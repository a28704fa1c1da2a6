#pragma once

#include "components/scripted_action.hpp"

namespace phalanx::sim::components {

/// A list of actions, and the condition on which they run.
class Script {
 public:
  Script(ComponentSetup& setup, const Field& actions, const Field& condition, Reads reads);

  /// Whether the condition held.
  bool run(Instance& instance, const Inputs& inputs) const;
  /// Tells the computer of the actions.
  void foresee(ComponentSetup& setup, const Frequency& frequency) const;
  [[nodiscard]] const Formula& condition() const { return condition_; }

 private:
  Formula condition_;
  std::vector<ScriptedAction> actions_;
};

}  // namespace phalanx::sim::components
