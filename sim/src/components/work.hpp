#pragma once

#include <memory>

#include "phalanx/sim/work_function.hpp"

namespace phalanx::sim::components {

/// A row of a buff table: reads its keys, and hands them to the work function that it names.
inline std::shared_ptr<const Component> make_work(ComponentSetup& setup) {
  setup.describe("Runs a work function, as a row of a buff table does.");
  WorkRow row{
      .repeat =
          setup.optional("repeat", "Whether it works at the end of every step, and not only once.").flag()};
  for (const Field& member :
       setup.optional("enhance", "A number for each attribute, which the work function uses.").members()) {
    row.enhance.emplace_back(setup.attribute(member.name()), member.amount());
  }
  for (const Field& parameter : setup.optional("parameters", "Numbers for the work function.").list())
    row.parameters.push_back(parameter.amount());
  const Registry::WorkMaker make =
      setup.work_function(setup.required("function", "The work function's name or index."));
  return make ? make(setup, row) : nullptr;
}

}  // namespace phalanx::sim::components
