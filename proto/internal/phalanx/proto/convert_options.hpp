#pragma once

#include "phalanx/sim/catalog.hpp"
#include "phalanx/sim/facts.hpp"
#include "phalanx/sim/unit_options.hpp"
#include "phalanx/v1/facts.pb.h"
#include "phalanx/v1/options.pb.h"

/// Between the messages for a game's interface and the simulation's types. A message may hold any values.
namespace phalanx::proto {

v1::Facts to_proto(const sim::Facts& facts);
/// A list whose length is not the catalog's is left empty, and an effect that the catalog lacks is left out.
sim::Facts from_proto(const v1::Facts& message, const sim::Catalog& catalog);

v1::UnitOptions to_proto(const sim::UnitOptions& options);
sim::UnitOptions from_proto(const v1::UnitOptions& message);

}  // namespace phalanx::proto
