#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "phalanx/proto/storage.hpp"
#include "phalanx/sim/ids.hpp"

/// How a recording's bytes lie: a preamble, then checksummed chunks. Reading throws Stop.
namespace phalanx::proto {

inline constexpr std::size_t preamble_bytes = 16;
inline constexpr std::size_t chunk_header_bytes = 32;
/// Stored, and also decompressed.
inline constexpr std::size_t max_chunk_body_bytes = std::size_t{1} << 30U;
/// The trailer's body is the offset of the index. It is too short to be compressed.
inline constexpr std::size_t trailer_body_bytes = 8;

enum class ChunkKind : std::uint32_t { header = 1, keyframe, ticks, index, ending, trailer, promise };

struct ChunkLabel {
  ChunkKind kind = ChunkKind::header;
  sim::Tick first_tick;
  sim::Tick last_tick;
  /// A reader that does not know the kind may skip it.
  bool optional = false;
};

struct Chunk : ChunkLabel {
  std::uint64_t offset = 0;
  bool compressed = false;
  std::uint32_t stored_bytes = 0;
  std::uint64_t body_checksum = 0;

  [[nodiscard]] std::uint64_t end() const { return offset + chunk_header_bytes + stored_bytes; }
  /// For messages.
  [[nodiscard]] std::string name() const;
};

std::string little_endian(std::uint64_t value, std::size_t bytes);
std::uint64_t read_little_endian(std::string_view bytes);

std::string encode_preamble(std::uint32_t format);
/// The bytes of a chunk that will begin at `offset`.
std::string encode_chunk(const ChunkLabel& label, std::string_view body, std::uint64_t offset);

void check_preamble(Source& source);
/// The header of a chunk that is all there.
Chunk read_chunk(Source& source, std::uint64_t offset);
std::string read_body(Source& source, const Chunk& chunk);

}  // namespace phalanx::proto
