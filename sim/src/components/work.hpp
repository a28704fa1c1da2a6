#pragma once

#include <memory>

#include "phalanx/sim/work_function.hpp"

namespace phalanx::sim::components {

/// A row of a buff table: reads its keys, and hands them to the work function that it names.
inline std::shared_ptr<const Component> make_work(ComponentSetup& setup) {
  WorkRow row{.repeat = setup.optional("repeat").flag()};
  for (const Field& member : setup.optional("enhance").members()) {
    row.enhance.emplace_back(setup.attribute(member.name()), member.amount());
  }
  for (const Field& parameter : setup.optional("parameters").list())
    row.parameters.push_back(parameter.amount());
  const Registry::WorkMaker make = setup.work_function(setup.required("function"));
  return make ? make(setup, row) : nullptr;
}

}  // namespace phalanx::sim::components
