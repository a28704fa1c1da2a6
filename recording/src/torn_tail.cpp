#include <algorithm>

#include "chunk.hpp"
#include "fault_exception.hpp"
#include "phalanx/proto/recording.hpp"

namespace phalanx::proto {
namespace {

/// The first chunk header from an offset on, wherever it begins.
std::optional<Chunk> next_header(Source& source, std::uint64_t offset) {
  constexpr std::uint64_t window_bytes = 4096;
  while (offset + chunk_header_bytes <= source.size()) {
    const std::string window = read_bytes(source, offset, std::min(window_bytes, source.size() - offset));
    for (std::size_t at = 0; at + chunk_header_bytes <= window.size(); ++at, ++offset) {
      // Kinds are small and never 0, which spares zeros and nearly all garbage the checksum.
      if (window[at] == 0 || window[at + 3] != 0) continue;
      if (auto chunk = decode_chunk_header(std::string_view(window).substr(at, chunk_header_bytes), offset))
        return chunk;
    }
  }
  return std::nullopt;
}

bool has_sound_chunk_from(Source& source, std::uint64_t offset) {
  for (auto chunk = next_header(source, offset); chunk && chunk->end() <= source.size();
       chunk = next_header(source, chunk->end())) {
    if (has_sound_body(source, *chunk)) return true;
  }
  return false;
}

/// Says whether the file begins as ours do, as far as anything was written.
bool begins_as_ours(Source& source) {
  std::string bytes = read_bytes(source, 0, std::min<std::uint64_t>(source.size(), preamble_bytes));
  bytes.erase(bytes.find_last_not_of('\0') + 1);
  return encode_preamble(recording_format).starts_with(bytes);
}

}  // namespace

bool has_preamble(Source& source) {
  try {
    check_preamble(source);
    return true;
  } catch (const FaultException& stop) {
    // Somebody else's file is not ours to cut.
    const bool torn = stop.kind() == FaultKind::damaged || begins_as_ours(source);
    if (stop.kind() == FaultKind::unreadable || !torn || has_sound_chunk_from(source, 0)) throw;
    return false;
  }
}

std::optional<Chunk> sound_chunk_at(Source& source, std::uint64_t offset) {
  try {
    const Chunk chunk = read_chunk(source, offset);
    require(has_sound_body(source, chunk), chunk, "its body fails its checksum");
    return chunk;
  } catch (const FaultException& stop) {
    if (stop.kind() == FaultKind::cut) return std::nullopt;
    if (stop.kind() == FaultKind::unreadable || has_sound_chunk_from(source, offset)) throw;
    return std::nullopt;
  }
}

}  // namespace phalanx::proto
