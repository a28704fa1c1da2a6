#pragma once

#include <cstddef>
#include <cstdint>

namespace phalanx::machine {

/// XXH3-64, seed 0. On x86 it needs AVX2.
///
/// xxHash's own choice at run time would be AVX-512 where there is any, which lowers the clock for the whole
/// tick.
std::uint64_t wide_hash(const void* bytes, std::size_t count);

}  // namespace phalanx::machine
