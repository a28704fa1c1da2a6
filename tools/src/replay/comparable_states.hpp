#pragma once

#include "phalanx/sim/catalog.hpp"
#include "phalanx/sim/state.hpp"

namespace phalanx::tools {

/// Two states of different rules or releases, cut down to the columns that both have and numbered alike.
struct ComparableStates {
  /// The first's names, and then those that only the second has.
  sim::Catalog catalog;
  sim::State a;
  sim::State b;
};

ComparableStates comparable_states(const sim::Catalog& a_names, const sim::State& a,
                                   const sim::Catalog& b_names, const sim::State& b);

}  // namespace phalanx::tools
