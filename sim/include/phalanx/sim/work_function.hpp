#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "phalanx/sim/component.hpp"

namespace phalanx::sim {

/// A row of a buff table, as its work function gets it.
struct WorkRow {
  std::vector<std::pair<AttributeId, Fixed>> enhance;
  /// The numbers after the function's index.
  std::vector<Fixed> parameters;
  bool repeat = false;
};

/// A component that works when a buff table's row says: at once if the buff is instant, else at the end
/// of the first step or of every step.
class WorkFunction : public Component {
 public:
  WorkFunction(ComponentSetup& setup, WorkRow row) : row_(std::move(row)) {
    if (setup.is_instant()) {
      setup.listen(Signal::apply);
    } else {
      setup.pulse({.every = setup.table_step(), .pulses = row_.repeat ? 0 : 1});
    }
  }

  virtual void work(Instance& instance) const = 0;

  void pulse(Instance& instance, std::int32_t /*number*/) const override { work(instance); }
  void react(Instance& instance, const Occurrence& /*occurrence*/) const override { work(instance); }

 protected:
  [[nodiscard]] const WorkRow& row() const { return row_; }

 private:
  WorkRow row_;
};

}  // namespace phalanx::sim
