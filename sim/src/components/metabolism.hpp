#pragma once

#include <optional>

#include "phalanx/sim/work_function.hpp"

namespace phalanx::sim::components {

/// Work function 2: subtracts the row's `Enhance`, and with the parameters `hot;thirst;cold;hunger` takes
/// more in heat and cold. It uses only what a game's own work function can.
class Metabolism final : public WorkFunction {
 public:
  Metabolism(ComponentSetup& setup, const WorkRow& row) : WorkFunction(setup, row) {
    const std::vector<Fixed>& given = row.parameters;
    if (given.size() == 4) {
      climate_ = {setup.attribute("temperature"),
                  setup.attribute("thirst"),
                  setup.attribute("hunger"),
                  given[0],
                  given[1],
                  given[2],
                  given[3]};
    } else if (!given.empty()) {
      setup.error("metabolism takes no parameters or four: hot;thirst;cold;hunger");
    }
  }

  void work(Instance& instance) const override {
    const UnitView holder = instance.holder();
    for (const auto& [attribute, amount] : row().enhance) instance.add(holder.id(), attribute, -amount);
    if (!climate_) return;
    const Fixed temperature = holder.base(climate_->temperature);
    if (temperature >= climate_->hot) instance.add(holder.id(), climate_->thirst, -climate_->more_thirst);
    if (temperature <= climate_->cold) instance.add(holder.id(), climate_->hunger, -climate_->more_hunger);
  }

 private:
  struct Climate {
    AttributeId temperature;
    AttributeId thirst;
    AttributeId hunger;
    Fixed hot;
    Fixed more_thirst;
    Fixed cold;
    Fixed more_hunger;
  };

  std::optional<Climate> climate_;
};

}  // namespace phalanx::sim::components
