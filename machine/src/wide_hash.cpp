#include "wide_hash.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace phalanx::machine {

std::uint64_t wide_hash(const void* bytes, std::size_t count) { return XXH3_64bits(bytes, count); }

}  // namespace phalanx::machine
