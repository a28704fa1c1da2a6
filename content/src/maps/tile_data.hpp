#pragma once

#include <cstdint>
#include <vector>

#include "maps/element.hpp"

namespace phalanx::content::maps {

/// The ids of exactly `count` tiles, from a layer or from one of its chunks, which is then the `holder`. No
/// more than that is ever decompressed. It throws a Fault.
std::vector<std::uint32_t> decode_tiles(const Element& layer, const Element& holder, std::size_t count);

}  // namespace phalanx::content::maps
