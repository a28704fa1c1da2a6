#pragma once

#include <cstdint>
#include <optional>

#include "chunk.hpp"

/// Tells what a crash or a power cut leaves at the end of a file from damage inside it. Both throw
/// FaultException.
namespace phalanx::proto {

/// Returns false if the file was torn before its first 16 bytes were whole.
bool has_preamble(Source& source);

/// The chunk at an offset, with both checksums checked. Nothing if the file ends there or goes on with a
/// torn tail, which is whatever has no sound chunk in it.
std::optional<Chunk> sound_chunk_at(Source& source, std::uint64_t offset);

}  // namespace phalanx::proto
