#pragma once

#include "phalanx/sim/work_function.hpp"

namespace phalanx::sim::components {

/// Work function 0: adds the row's `Enhance` to the bases.
class Enhance final : public WorkFunction {
 public:
  Enhance(ComponentSetup& setup, const WorkRow& row) : WorkFunction(setup, row) {
    const Frequency frequency = row.repeat && !setup.is_instant()
                                    ? Frequency::every(setup.table_step(), setup.catalog().tick_rate)
                                    : Frequency::single();
    for (const auto& [attribute, amount] : row.enhance)
      setup.foresee({Prospect::Kind::add, Formula::constant(amount), number(attribute), frequency});
  }

  void work(Instance& instance) const override {
    for (const auto& [attribute, amount] : row().enhance)
      instance.add(instance.holder().id(), attribute, amount);
  }
};

}  // namespace phalanx::sim::components
