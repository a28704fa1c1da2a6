#pragma once

#include "phalanx/sim/catalog.hpp"
#include "phalanx/sim/result.hpp"
#include "phalanx/v1/map.pb.h"

namespace phalanx::proto {

v1::TerrainMap map_to_proto(const sim::TerrainMap& map);

/// In the result every id is one of the catalog's, and every cell has a centre that a `Point` can hold.
sim::Result<sim::TerrainMap> map_from_proto(const v1::TerrainMap& message, const sim::Catalog& catalog);

}  // namespace phalanx::proto
