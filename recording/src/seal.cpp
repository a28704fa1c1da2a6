#include "phalanx/proto/seal.hpp"

#include "chunk.hpp"
#include "phalanx/proto/recovery.hpp"

namespace phalanx::proto {
namespace {

bool ends_with_trailer(std::string_view recording) {
  MemorySource source(recording);
  return glance_at(source).is_complete;
}

}  // namespace

std::string sealed(std::string recording, sim::Tick last_tick) {
  if (!ends_with_trailer(recording))
    recording += encode_chunk({ChunkKind::note, last_tick, last_tick, true}, {}, recording.size());
  return recording;
}

std::optional<std::string_view> unsealed(std::string_view saved) {
  if (ends_with_trailer(saved)) return saved;
  if (saved.size() < chunk_header_bytes) return std::nullopt;
  const std::size_t offset = saved.size() - chunk_header_bytes;
  const std::optional<Chunk> last = decode_chunk_header(saved.substr(offset), offset);
  if (!last || last->kind != ChunkKind::note || last->stored_bytes != 0) return std::nullopt;
  return saved.substr(0, offset);
}

}  // namespace phalanx::proto
