#pragma once

#include "phalanx/sim/map.hpp"

namespace phalanx::bench {

struct QueryTimes {
  /// Of making our `PathFinder`, which the queries do not include.
  double prepare_us = 0;
  double our_us = 0;
  double libtcod_us = 0;
};

/// Times both searches between the same random cells, and gives the means for one query. It throws if a path
/// of ours is the longer.
QueryTimes time_queries(const sim::TerrainMap& map);

}  // namespace phalanx::bench
