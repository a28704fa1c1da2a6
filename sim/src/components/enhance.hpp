#pragma once

#include "phalanx/sim/work_function.hpp"

namespace phalanx::sim::components {

/// Work function 0: adds the row's `Enhance` to the bases.
class Enhance final : public WorkFunction {
 public:
  using WorkFunction::WorkFunction;

  void work(Instance& instance) const override {
    for (const auto& [attribute, amount] : row().enhance)
      instance.add(instance.holder().id(), attribute, amount);
  }
};

}  // namespace phalanx::sim::components
