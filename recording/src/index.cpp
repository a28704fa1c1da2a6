#include "index.hpp"

#include <algorithm>
#include <bit>

#include "fault_exception.hpp"
#include "phalanx/sim/limits.hpp"
#include "phalanx/v1/recording.pb.h"

namespace phalanx::proto {
namespace {

/// Gives nothing if no whole chunk begins there. Why not is found out by reading up to it.
std::optional<Chunk> chunk_if_any(Source& source, std::uint64_t offset) {
  try {
    return read_chunk(source, offset);
  } catch (const FaultException& stop) {
    if (stop.kind() == FaultKind::unreadable) throw;
    return std::nullopt;
  }
}

bool has_its_keyframe(Source& source, const Chunk& index) {
  const std::optional<Chunk> next = chunk_if_any(source, index.end());
  return next && next->kind == ChunkKind::keyframe && next->first_tick == index.first_tick;
}

}  // namespace

void KeyframeTrail::add(KeyframePlace place) {
  if (count > 0) places.resize(std::popcount(count));
  places.push_back(place);
  ++count;
}

std::string encode_index(const KeyframeTrail& earlier) {
  v1::IndexChunk index;
  for (const KeyframePlace place : earlier.places) {
    index.add_ticks(place.tick.count);
    index.add_offsets(place.offset);
  }
  return index.SerializeAsString();
}

std::vector<KeyframePlace> read_index(Source& source, const Chunk& chunk) {
  require(chunk.kind == ChunkKind::index, chunk, "an index should be here");
  v1::IndexChunk index;
  parse_body(source, chunk, index);
  require(index.ticks_size() == index.offsets_size() && std::ranges::is_sorted(index.ticks()), chunk,
          "the index is malformed");
  std::vector<KeyframePlace> places;
  places.reserve(index.ticks_size());
  for (int i = 0; i < index.ticks_size(); ++i) {
    require(index.offsets(i) < chunk.offset && index.ticks(i) >= 0, chunk, "the index does not point back");
    places.push_back({{index.ticks(i)}, index.offsets(i)});
  }
  return places;
}

std::uint64_t read_trailer(Source& source, const Chunk& chunk) {
  const std::string body = read_body(source, chunk);
  require(body.size() == trailer_body_bytes && read_little_endian(body) < chunk.offset, chunk,
          "the trailer is malformed");
  return read_little_endian(body);
}

KeyframePlace KeyframeFinder::find(sim::Tick tick) {
  try {
    if (!last_index_) last_index_ = index_by_trailer();
    if (!last_index_) last_index_ = index_by_searching({sim::limits::max_ticks});
    return last_index_ ? follow_back(*last_index_, tick) : KeyframePlace{{0}, first_offset_};
  } catch (const FaultException& stop) {
    // A damaged index need not hide a sound tick.
    if (stop.kind() == FaultKind::unreadable) throw;
  }
  const std::optional<Chunk> index = index_by_searching(tick);
  return index ? KeyframePlace{index->first_tick, index->offset} : KeyframePlace{{0}, first_offset_};
}

std::optional<Chunk> KeyframeFinder::index_by_trailer() const {
  const auto last = chunk_if_any(*source_, source_->size() - chunk_header_bytes - trailer_body_bytes);
  if (!last || last->kind != ChunkKind::trailer) return std::nullopt;
  return read_chunk(*source_, read_trailer(*source_, *last));
}

// A header's checksum covers its offset, so one can be told from other bytes without knowing what lies
// before.
std::optional<Chunk> KeyframeFinder::index_by_searching(sim::Tick latest) const {
  constexpr std::uint64_t first_window_bytes = 4096;
  constexpr std::uint64_t largest_window_bytes = std::uint64_t{1} << 20U;
  const std::string kind = little_endian(static_cast<std::uint32_t>(ChunkKind::index), 4);

  std::uint64_t window_bytes = first_window_bytes;
  for (std::uint64_t end = source_->size(); end >= first_offset_ + chunk_header_bytes;) {
    const std::uint64_t begin = end - std::min(window_bytes, end - first_offset_);
    const std::string window = read_bytes(*source_, begin, end - begin);
    for (std::size_t at = window.size() - chunk_header_bytes + 1; at-- > 0;) {
      const std::string_view header = std::string_view(window).substr(at, chunk_header_bytes);
      if (!header.starts_with(kind)) continue;
      const std::optional<Chunk> index = decode_chunk_header(header, begin + at);
      if (index && index->first_tick <= latest && has_its_keyframe(*source_, *index)) return index;
    }
    end = begin + chunk_header_bytes - 1;
    window_bytes = std::min(2 * window_bytes, largest_window_bytes);
  }
  return std::nullopt;
}

KeyframePlace KeyframeFinder::follow_back(Chunk index, sim::Tick tick) const {
  while (index.first_tick > tick) {
    const std::vector<KeyframePlace> earlier = read_index(*source_, index);
    const auto after = std::ranges::upper_bound(earlier, tick, {}, &KeyframePlace::tick);
    require(after != earlier.begin(), index, "the index does not list the first keyframe");
    // The last one listed is the keyframe just before. Between any other two there may be more.
    if (after == earlier.end() || (after - 1)->tick == tick) return *(after - 1);
    index = read_chunk(*source_, after->offset);
  }
  return {index.first_tick, index.offset};
}

}  // namespace phalanx::proto
