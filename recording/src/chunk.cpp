#include "chunk.hpp"

#include <google/protobuf/message_lite.h>

#include <algorithm>

#include "fault_exception.hpp"
#include "phalanx/proto/compression.hpp"
#include "phalanx/sim/limits.hpp"

namespace phalanx::proto {
namespace {

// Like PNG's, it does not survive a transfer as text.
constexpr std::string_view magic = "\x89PHX\r\n\x1a\n";
constexpr std::uint32_t compressed_flag = 1;
constexpr std::uint32_t optional_flag = 2;
/// The flags' upper three bytes count the unsynced bytes. The highest count stands for any more.
constexpr std::uint32_t unsynced_shift = 8;
constexpr std::uint64_t most_unsynced_bytes = 0xff'ffff;

std::string short_checksum(std::string_view bytes) { return little_endian(sim::hash_bytes(bytes), 4); }

// With the offset in it, a chunk is sound only in the place where it was written.
std::string header_checksum(std::string_view fields, std::uint64_t offset) {
  return short_checksum(std::string(fields) + little_endian(offset, 8));
}

[[noreturn]] void stop_at_cut(const Source& source) {
  throw FaultException(FaultKind::cut,
                       "the recording is cut off after " + std::to_string(source.size()) + " bytes");
}

}  // namespace

std::string Chunk::name() const { return "the chunk at byte " + std::to_string(offset); }

std::string encode_preamble(std::uint32_t format) {
  const std::string fields = std::string(magic) + little_endian(format, 4);
  return fields + short_checksum(fields);
}

std::string encode_chunk(const ChunkLabel& label, std::string_view body, std::uint64_t offset,
                         std::size_t cells) {
  const std::uint64_t least_end = cells / max_cells_per_file_byte + 1;
  const std::uint64_t bytes_for_cells = least_end > offset ? least_end - offset : 0;
  std::string packed = body.size() >= bytes_worth_compressing || body.size() < bytes_for_cells
                           ? compress(body)
                           : std::string(body);
  packed.resize(
      std::max<std::uint64_t>({packed.size(), body.size() / max_compression_ratio + 1, bytes_for_cells}));
  const bool compressed = packed.size() < body.size() || body.size() < bytes_for_cells;
  const std::string_view stored = compressed ? packed : body;

  std::string bytes = little_endian(static_cast<std::uint32_t>(label.kind), 4);
  bytes += little_endian((compressed ? compressed_flag : 0) | (label.optional ? optional_flag : 0) |
                             (std::min(label.unsynced_bytes, most_unsynced_bytes) << unsynced_shift),
                         4);
  bytes += little_endian(label.first_tick.count, 4);
  bytes += little_endian(label.last_tick.count, 4);
  bytes += little_endian(stored.size(), 4);
  bytes += little_endian(sim::hash_bytes(stored), 8);
  bytes += header_checksum(bytes, offset);
  bytes += stored;
  return bytes;
}

std::string read_bytes(Source& source, std::uint64_t offset, std::size_t bytes) {
  auto read = source.read(offset, bytes);
  if (!read) throw FaultException(FaultKind::unreadable, read.error().message);
  return *std::move(read);
}

void check_preamble(Source& source) {
  const std::string bytes = read_bytes(source, 0, std::min<std::uint64_t>(source.size(), preamble_bytes));
  const std::string ours = encode_preamble(recording_format);
  if (bytes == ours) return;
  if (ours.starts_with(bytes)) stop_at_cut(source);

  const bool whole = bytes.size() == preamble_bytes;
  if (!bytes.starts_with(magic) && !(whole && bytes.ends_with(ours.substr(magic.size()))))
    throw FaultException(FaultKind::not_a_recording, "it is not a Phalanx recording");
  const auto format = static_cast<std::uint32_t>(read_little_endian(bytes.substr(magic.size(), 4)));
  if (bytes != encode_preamble(format))
    throw FaultException(FaultKind::damaged, "its first 16 bytes are damaged");
  throw FaultException(FaultKind::other_format, "it is in recording format " + std::to_string(format) +
                                                    ", and this build reads format " +
                                                    std::to_string(recording_format));
}

std::optional<Chunk> decode_chunk_header(std::string_view bytes, std::uint64_t offset) {
  if (!bytes.ends_with(header_checksum(bytes.substr(0, 28), offset))) return std::nullopt;
  const auto word = [&](std::size_t at) {
    return static_cast<std::uint32_t>(read_little_endian(bytes.substr(at, 4)));
  };
  const std::uint64_t unsynced_bytes = word(4) >> unsynced_shift;
  return Chunk{{.kind = ChunkKind{word(0)},
                .first_tick = {static_cast<std::int32_t>(word(8))},
                .last_tick = {static_cast<std::int32_t>(word(12))},
                .optional = (word(4) & optional_flag) != 0,
                .unsynced_bytes = unsynced_bytes == most_unsynced_bytes ? offset : unsynced_bytes},
               offset,
               (word(4) & compressed_flag) != 0,
               word(16),
               read_little_endian(bytes.substr(20, 8))};
}

Chunk read_chunk(Source& source, std::uint64_t offset) {
  if (offset > source.size() || source.size() - offset < chunk_header_bytes) stop_at_cut(source);
  // The length is believed only after this, so that damage to it cannot pass for a cut.
  const std::optional<Chunk> chunk =
      decode_chunk_header(read_bytes(source, offset, chunk_header_bytes), offset);
  if (!chunk) {
    throw FaultException(FaultKind::damaged,
                         Chunk{{}, offset}.name() + " is damaged: its header fails its checksum");
  }
  require(chunk->stored_bytes <= max_chunk_body_bytes && chunk->first_tick.count >= 0 &&
              chunk->first_tick <= chunk->last_tick && chunk->last_tick.count <= sim::limits::max_ticks,
          *chunk, "its size or its ticks are out of range");
  if (chunk->end() > source.size()) stop_at_cut(source);
  return *chunk;
}

bool has_sound_body(Source& source, const Chunk& chunk) {
  return sim::hash_bytes(read_bytes(source, chunk.offset + chunk_header_bytes, chunk.stored_bytes)) ==
         chunk.body_checksum;
}

std::string read_body(Source& source, const Chunk& chunk) {
  std::string stored = read_bytes(source, chunk.offset + chunk_header_bytes, chunk.stored_bytes);
  require(sim::hash_bytes(stored) == chunk.body_checksum, chunk, "its body fails its checksum");
  if (!chunk.compressed) return stored;
  const auto most_bytes = static_cast<std::size_t>(std::min<std::uint64_t>(
      max_chunk_body_bytes, std::uint64_t{chunk.stored_bytes} * max_compression_ratio));
  return or_damaged(decompress(first_frame(stored), most_bytes), chunk.name());
}

void parse_body(Source& source, const Chunk& chunk, google::protobuf::MessageLite& message) {
  require(message.ParseFromString(read_body(source, chunk)), chunk, "its body is malformed");
}

void require(bool holds, const Chunk& chunk, const char* otherwise) {
  if (!holds) throw FaultException(FaultKind::damaged, chunk.name() + " is damaged: " + otherwise);
}

}  // namespace phalanx::proto
