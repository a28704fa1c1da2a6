#pragma once

#include <utility>
#include <vector>

#include "phalanx/sim/work_function.hpp"

namespace phalanx::sim::components {

/// Work function 1: holds the row's `Enhance` as an offset that goes with the buff.
class Offset final : public Component {
 public:
  Offset(ComponentSetup& setup, const WorkRow& row) : offsets_(row.enhance) {
    for (const auto& offset : offsets_) {
      if (!is_resource(offset.first)) continue;
      const NameList& attributes = setup.catalog().attributes;
      setup.error("work function 1 cannot hold an offset on " + quote(attributes.name(number(offset.first))) +
                  ", which is a base; did you mean " +
                  quote(attributes.name(number(maximum_of(offset.first)))) + "?");
    }
    setup.hook(Hook::shape);
    for (const auto& [attribute, amount] : offsets_)
      setup.foresee({.kind = Prospect::Kind::modifier,
                     .amount = Formula::constant(amount),
                     .subject = number(attribute)});
  }

  void shape(const Instance& /*instance*/, Shape& shape) const override {
    for (const auto& [attribute, amount] : offsets_) shape.add(attribute, amount);
  }

 private:
  std::vector<std::pair<AttributeId, Fixed>> offsets_;
};

}  // namespace phalanx::sim::components
