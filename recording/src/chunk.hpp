#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "phalanx/proto/little_endian.hpp"
#include "phalanx/proto/storage.hpp"
#include "phalanx/sim/ids.hpp"

namespace google::protobuf {
class MessageLite;
}

/// How a recording's bytes lie: a preamble, then checksummed chunks. Reading throws FaultException.
namespace phalanx::proto {

inline constexpr std::size_t preamble_bytes = 16;
inline constexpr std::size_t chunk_header_bytes = 32;
/// Stored, and also decompressed.
inline constexpr std::size_t max_chunk_body_bytes = std::size_t{1} << 30U;
/// With these two limits, a small file cannot claim much memory. A writer pads what would pass them.
inline constexpr std::size_t max_compression_ratio = 64;
inline constexpr std::size_t max_cells_per_file_byte = 256;
/// The trailer's body is the offset of the last index. It is too short to be compressed.
inline constexpr std::size_t trailer_body_bytes = 8;

enum class ChunkKind : std::uint32_t {
  header = 1,
  keyframe,
  ticks,
  index,
  ending,
  trailer,
  promise,
  note,
  horizon,
  upgrade
};

struct ChunkLabel {
  ChunkKind kind = ChunkKind::header;
  sim::Tick first_tick;
  sim::Tick last_tick;
  /// A reader that does not know the kind may skip it.
  bool optional = false;
  /// This many of the bytes before the chunk might not have been on the disk when it was written.
  std::uint64_t unsynced_bytes = 0;
};

struct Chunk : ChunkLabel {
  std::uint64_t offset = 0;
  bool compressed = false;
  std::uint32_t stored_bytes = 0;
  std::uint64_t body_checksum = 0;

  [[nodiscard]] std::uint64_t end() const { return offset + chunk_header_bytes + stored_bytes; }
  /// Names the chunk in an error's message.
  [[nodiscard]] std::string name() const;
};

std::string encode_preamble(std::uint32_t format);
/// The bytes of a chunk that will begin at `offset`, and holds states of up to `cells`.
std::string encode_chunk(const ChunkLabel& label, std::string_view body, std::uint64_t offset,
                         std::size_t cells = 0);

std::string read_bytes(Source& source, std::uint64_t offset, std::size_t bytes);
void check_preamble(Source& source);
/// The header of a chunk that is all there.
Chunk read_chunk(Source& source, std::uint64_t offset);
/// Gives nothing if the bytes are not a header that was written at that offset.
std::optional<Chunk> decode_chunk_header(std::string_view bytes, std::uint64_t offset);
bool has_sound_body(Source& source, const Chunk& chunk);
std::string read_body(Source& source, const Chunk& chunk);
void parse_body(Source& source, const Chunk& chunk, google::protobuf::MessageLite& message);
void require(bool holds, const Chunk& chunk, const char* otherwise);

/// Returns false if the file was torn before its first 16 bytes were whole.
bool has_preamble(Source& source);

/// The chunk at an offset, with both checksums checked. Nothing if the file ends there or goes on with a
/// torn tail, which is whatever has no sound chunk in it, or begins with a hole in bytes never synced.
std::optional<Chunk> sound_chunk_at(Source& source, std::uint64_t offset);

}  // namespace phalanx::proto
